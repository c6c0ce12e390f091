! The atomic_fetch_* subroutines return the previous value, so tickets drawn from a shared counter
! are unique.
program atomic_fetch_returns_old_value
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, parameter :: draws = 20
  integer(atomic_int_kind) :: counter[*], bits[*], old
  integer, allocatable :: taken(:)
  integer :: i
  integer :: n, right

  n = num_images()
  right = right_image()

  allocate (taken(0:draws*n - 1), source=0)
  call atomic_define(counter, 0)
  call atomic_define(bits, 12)
  sync all
  do i = 1, draws
    old = -1
    call atomic_fetch_add(counter[1], 1, old)
    call check(old >= 0 .and. old < draws*n, "fetch_add did not return the old value")
    taken(old) = taken(old) + 1
  end do
  call co_sum(taken)
  call check(all(taken == 1), "a ticket was drawn twice")
  call atomic_fetch_or(bits[right], 5, old)
  call check(old == 12, "fetch_or")
  call atomic_fetch_and(bits[right], 7, old)
  call check(old == 13, "fetch_and")
  call atomic_fetch_xor(bits[right], 3, old)
  call check(old == 5, "fetch_xor")
  sync all
  call pass()
end program atomic_fetch_returns_old_value
