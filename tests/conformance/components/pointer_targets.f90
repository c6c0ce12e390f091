! Pointer components reach static arrays, strided sections, scalars, coarrays and fresh memory.
module views
  implicit none (type, external)
  private
  public :: view_t
  type :: view_t
    integer, pointer :: p(:) => null(), plane(:, :) => null(), one => null()
  end type view_t
end module views

program pointer_targets
  use views, only: view_t
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type(view_t) :: view[*]
  integer, target, save :: static(20), matrix(4, 5), single, shared(20)[*]
  integer, allocatable, target :: heap(:)
  integer :: got(2, 2), i
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  view%p => static
  call exchange("static array")
  static = 0
  view%p => static(19:1:-3)
  call exchange("reversed section")
  call check(count(static /= 0) == 7, "elements between the strides")
  allocate (heap(3000*me))
  view%p(-5:) => heap(2::7)
  call exchange("heap section with a lower bound")
  view%p => matrix(3, :)
  call exchange("row of a matrix")
  view%p => shared(5:12)
  call exchange("section of a coarray")
  nullify (view%p)
  allocate (view%p(4 + me))
  call exchange("allocated pointer")
  deallocate (view%p)

  matrix = reshape([(100*me + i, i = 1, 20)], shape(matrix))
  single = me
  view%plane => matrix(2:4:2, 5:1:-2)
  view%one => single
  sync all
  got = view[right]%plane(:, 2:3)
  call check(all(got == 100*right + reshape([10, 12, 2, 4], [2, 2])), "rank-2 section")
  call check(view[right]%one == right, "scalar get")
  view[right]%one = -me
  sync all
  call check(single == -left, "scalar put")
  call pass()

contains

  subroutine exchange(what)
    character(*), intent(in) :: what
    integer :: first, three(3), k

    first = lbound(view%p, 1)
    do k = 1, size(view%p)
      view%p(first + k - 1) = 10*k + me
    end do
    sync all
    three = view[right]%p(first + 1:first + 3)
    call check(all(three == [20, 30, 40] + right), what // ": get")
    view[right]%p(first:first + 4:2) = three
    sync all
    call check(all(view%p(first:first + 4) == [20, 20, 30, 40, 40] + me), what // ": put")
  end subroutine exchange

end program pointer_targets
