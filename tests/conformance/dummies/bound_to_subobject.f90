! A scalar dummy coarray bound to an element or a component reaches the same part on other images.
program bound_to_subobject
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: couple_t
    integer :: first, second
  end type couple_t
  type :: holder_t
    integer, allocatable :: cells(:)[:]
  end type holder_t
  integer :: whole[*], row(3)[*]
  type(couple_t) :: c[*]
  type(holder_t) :: holder
  integer :: me, right

  me = this_image()
  right = right_image()

  whole = me
  row = [10, 20, 30] + me
  c = couple_t(40 + me, 50 + me)
  allocate (holder%cells(2)[*], source=60 + me)
  call rotate(whole)
  call check(whole == -right, "a whole coarray")
  call rotate(row(3))
  call check(all(row == [10 + me, 20 + me, -30 - right]), "an element")
  call rotate(c%second)
  call check(c%first == 40 + me .and. c%second == -50 - right, "a component")
  call rotate(holder%cells(2))
  call check(all(holder%cells == [60 + me, -60 - right]), "an element of a coarray component")
  call pass()

contains

  subroutine rotate(x)
    integer, intent(inout) :: x[*]
    integer :: seen

    sync all
    seen = x[right]
    sync all
    x[right] = -seen
    sync all
    seen = x[right]
    sync all
    x = seen
  end subroutine rotate

end program bound_to_subobject
