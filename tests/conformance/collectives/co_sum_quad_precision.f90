! co_sum and co_max keep full precision on 128-bit reals.
program co_sum_quad_precision
  use, intrinsic :: iso_fortran_env, only: real128
  use checks, only: check, pass
  implicit none (type, external)
  real(real128), parameter :: crumb = 2.0_real128**(-100)
  real(real128) :: total, top(2)
  integer :: me, n

  me = this_image()
  n = num_images()

  total = 1 + me*crumb
  top = [total, -total]
  call co_sum(total)
  call check(total == n + (n*(n + 1)/2)*crumb, "wrong sum")
  call co_max(top)
  call check(all(top == [1 + n*crumb, -1 - crumb]), "wrong maximum")
  sync all
  call pass()
end program co_sum_quad_precision
