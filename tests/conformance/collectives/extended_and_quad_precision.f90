! One program can sum both extended and quadruple precision reals.
! images: 2 3 4
program extended_and_quad_precision
  use, intrinsic :: iso_fortran_env, only: real128
  use checks, only: check, pass
  implicit none (type, external)
  integer, parameter :: extended = selected_real_kind(18)
  real(extended) :: x
  real(real128) :: y
  integer :: me, n

  me = this_image()
  n = num_images()

  x = me
  y = me
  call co_sum(x)
  call co_sum(y)
  call check(x == n*(n + 1)/2, "extended precision")
  call check(y == n*(n + 1)/2, "quadruple precision")
  call pass()
end program extended_and_quad_precision
