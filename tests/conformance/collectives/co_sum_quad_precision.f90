! co_sum and co_max keep full precision on the widest reals.
program co_sum_quad_precision
  use checks, only: check, pass, wide
  implicit none (type, external)
  real(wide), parameter :: crumb = 64*epsilon(1.0_wide)
  real(wide) :: total, top(2)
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
