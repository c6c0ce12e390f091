! A get copies recursive types to any depth, and private components too.
module collections
  implicit none (type, external)
  private
  public :: node_t, secret_t

  type :: node_t
    integer :: value = 0
    type(node_t), allocatable :: next
  end type node_t

  type :: secret_t
    private
    integer, allocatable :: digits(:)
    character(:), allocatable :: name
  contains
    procedure :: holds, set
  end type secret_t

contains

  subroutine set(self, k)
    class(secret_t), intent(inout) :: self
    integer, intent(in) :: k

    self%digits = spread(k, 1, k)
    self%name = repeat("s", k)
  end subroutine set

  logical function holds(self, k)
    class(secret_t), intent(in) :: self
    integer, intent(in) :: k

    holds = size(self%digits) == k .and. all(self%digits == k) .and. len(self%name) == k
  end function holds

end module collections

program deep_gets
  use checks, only: check, pass, right_image
  use collections, only: node_t, secret_t
  implicit none (type, external)
  type :: shelf_t
    type(secret_t), allocatable :: secrets(:)
    real, allocatable :: unused(:)
  end type shelf_t
  type(node_t) :: list[*], copy, tail
  type(secret_t) :: secrets(3)[*], two(2)
  type(secret_t), allocatable :: some(:)
  type(shelf_t) :: shelf[*], taken
  integer :: me, right, i

  me = this_image()
  right = right_image()

  call grow(list, 20 + me)
  allocate (shelf%secrets(0:1), taken%unused(5))
  do i = 1, 3
    call secrets(i)%set(me + i)
  end do
  call shelf%secrets(0)%set(me)
  call shelf%secrets(1)%set(2*me)
  sync all
  call check(list[right]%next%next%value == 18 + right, "a chain of components")
  copy = list[right]
  tail = list[right]%next
  two = secrets(3:1:-2)[right]
  some = shelf[right]%secrets
  taken = shelf[right]
  two(2:me - me) = secrets(3:me - me)[right]
  sync all
  deallocate (list%next, shelf%secrets)
  call secrets(3)%set(9)
  sync all
  call check(counts_down(copy, 20 + right), "a list")
  call check(counts_down(tail, 19 + right), "a list's tail")
  call check(two(1)%holds(right + 3) .and. two(2)%holds(right + 1), "a section")
  call check(lbound(some, 1) == 0 .and. some(1)%holds(2*right), "an allocatable array")
  call check(taken%secrets(0)%holds(right), "private components, nested")
  call check(.not. allocated(taken%unused), "a component that is not allocated there")
  call pass()

contains

  recursive subroutine grow(node, length)
    type(node_t), intent(inout) :: node
    integer, intent(in) :: length

    node%value = length
    if (length == 1) return
    allocate (node%next)
    call grow(node%next, length - 1)
  end subroutine grow

  recursive logical function counts_down(node, from) result(does)
    type(node_t), intent(in) :: node
    integer, intent(in) :: from

    does = node%value == from .and. (allocated(node%next) .eqv. from > 1)
    if (does .and. from > 1) does = counts_down(node%next, from - 1)
  end function counts_down

end program deep_gets
