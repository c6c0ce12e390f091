! An allocatable dummy coarray carries its cobounds in and out. An optional one may be absent.
program allocatable_and_optional
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, allocatable :: a(:)[:, :], never[:]
  integer :: plain[*]
  integer :: me, right, at(2)

  me = this_image()
  right = right_image()
  at = [3 + modulo(right - 1, 2), -1 + (right - 1)/2]

  plain = 7*me
  call create(a, 3)
  call check(all(lcobound(a) == [3, -1]) .and. ucobound(a, 1) == 4, "the callee's cobounds")
  call check(all(a(:)[at(1), at(2)] == right), "a get from what the callee allocated")
  call check(total(a) == 3*right, "an optional allocatable that is present")
  call check(total() == 0, "no arguments")
  call check(total(y=plain) == 7*right, "an optional scalar that is present")
  call check(forwarded() == 0 .and. forwarded(plain) == 7*right, "an optional that is passed on")
  call check(forwarded(never) == 0, "an unallocated coarray is absent")
  call create(a, 5)
  call check(total(a, plain) == 12*right, "after a second allocation")
  call destroy(a)
  call check(.not. allocated(a) .and. total(a) == 0, "the callee's deallocation")
  call pass()

contains

  subroutine create(x, length)
    integer, allocatable, intent(inout) :: x(:)[:, :]
    integer, intent(in) :: length

    if (allocated(x)) deallocate (x)
    allocate (x(length)[3:4, -1:*])
    x(:) = me
    sync all
  end subroutine create

  subroutine destroy(x)
    integer, allocatable, intent(inout) :: x(:)[:, :]

    deallocate (x)
  end subroutine destroy

  integer function total(x, y)
    integer, allocatable, optional, intent(in) :: x(:)[:, :]
    integer, optional, intent(in) :: y[*]

    total = 0
    if (present(y)) total = y[right]
    if (.not. present(x)) return
    if (allocated(x)) total = total + sum(x(:)[at(1), at(2)])
  end function total

  integer function forwarded(y)
    integer, optional, intent(in) :: y[*]

    forwarded = total(y=y)
  end function forwarded

end program allocatable_and_optional
