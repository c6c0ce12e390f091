! A sum that depends on the order of its terms has the same bits on every image, every time.
! The standard only recommends this; Cafetto promises it.
program identical_bits
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, parameter :: lengths(*) = [1, 50, 100003]
  real(real64), allocatable :: start(:), a(:), first(:)[:]
  integer :: round, k, i
  integer :: me, n, right

  me = this_image()
  n = num_images()
  right = right_image()

  do k = 1, size(lengths)
    start = [(sin(real(i*me, real64))*10.0_real64**mod(i + 5*me, 13), i = 1, lengths(k))]
    allocate (first(lengths(k))[*])
    first(:) = start
    call co_sum(first)
    sync all
    call check(all(first(:)[right] == first), "the sum differs between images")
    call check(n == 1 .or. any(first /= start), "nothing was added")
    do round = 1, 5
      a = start
      call co_sum(a)
      call check(all(a == first), "the sum differs between calls")
    end do
    deallocate (first)
  end do
  call pass()
end program identical_bits
