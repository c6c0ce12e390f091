! Collectives are right from one element to several MiB, contiguous or strided.
program large_arrays
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, pass
  implicit none (type, external)
  integer, parameter :: lengths(*) = [1, 3, 63, 513, 4097, 65537, 700001]
  real(real64), allocatable :: start(:), a(:)
  integer :: k, i
  integer :: me, n

  me = this_image()
  n = num_images()

  do k = 1, size(lengths)
    start = [(i, i = 1, lengths(k))]
    a = start*me
    call co_sum(a)
    call check(all(a == start*(n*(n + 1)/2)), "CO_SUM")
    a = mod(nint(start) + me, n) + start
    call co_min(a, result_image=n)
    if (me == n) call check(all(a == start), "CO_MIN to one image")
    a = start*me
    call co_max(a(::2))
    call check(all(a(::2) == start(::2)*n), "strided CO_MAX")
    call check(all(a(2::2) == start(2::2)*me), "elements between the strides")
    a = start*me
    call co_broadcast(a, min(2, n))
    call check(all(a == start*min(2, n)), "CO_BROADCAST")
  end do
  call pass()
end program large_arrays
