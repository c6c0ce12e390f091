! Atomic updates of one variable from all images, its owner included, are never lost.
program contention
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind
  use checks, only: check, pass
  implicit none (type, external)
  integer, parameter :: rounds = 51
  integer(atomic_int_kind) :: total[*], swapped[*], toggled[*], bits[*], guess, old
  integer :: round
  integer :: me, n

  me = this_image()
  n = num_images()

  total = 0
  swapped = 0
  toggled = 0
  bits = 0
  guess = 0
  sync all
  do round = 1, rounds
    call atomic_add(total[1], me)
    call atomic_xor(toggled[1], 2**me)
    call atomic_fetch_or(bits[1], 2**me, old)
    call check(.not. btest(old, me), "a cleared bit came back")
    call atomic_fetch_and(bits[1], not(2**me), old)
    call check(btest(old, me), "a set bit was lost")
    do
      call atomic_cas(swapped[1], old, guess, guess + 1)
      if (old == guess) exit
      guess = old
    end do
  end do
  sync all
  call check(total[1] == rounds*n*(n + 1)/2, "ATOMIC_ADD")
  call check(toggled[1] == 2**(n + 1) - 2, "ATOMIC_XOR")
  call check(swapped[1] == rounds*n, "ATOMIC_CAS")
  call pass()
end program contention
