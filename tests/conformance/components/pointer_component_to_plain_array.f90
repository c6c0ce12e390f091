! A pointer component of a coarray lets other images reach heap, automatic and local arrays.
program pointer_component_to_plain_array
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: view_t
    integer, pointer :: p(:) => null()
  end type view_t
  type(view_t), allocatable :: view[:]
  integer, allocatable, target :: heap(:)
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (view[*])
  allocate (heap(50000))
  view%p => heap
  call exchange()
  call on_stack(16)
  sync all
  call pass()

contains

  subroutine on_stack(length)
    integer, intent(in) :: length
    integer, target :: automatic(length), fixed(16)
    view%p => automatic
    call exchange()
    view%p => fixed
    call exchange()
    nullify(view%p)
  end subroutine on_stack

  subroutine exchange()
    integer :: i, last, got(3)
    last = size(view%p)
    do i = 1, last
      view%p(i) = 100000*me + i
    end do
    sync all
    got = view[right]%p(2:4)
    call check(all(got == 100000*right + [2, 3, 4]), "wrong get through a pointer")
    view[right]%p(last) = -right
    sync all
    call check(view%p(last) == -me, "wrong put through a pointer")
  end subroutine exchange

end program pointer_component_to_plain_array
