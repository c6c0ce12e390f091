! Integrates 4/(1 + x**2) from 0 to 1. The images take the strips in turn.
program pi
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  integer, parameter :: strips = 1000000
  real(real64) :: area, x
  integer :: i

  area = 0
  do i = this_image(), strips, num_images()
    x = (i - 0.5_real64)/strips
    area = area + 4/(1 + x**2)/strips
  end do
  call co_sum(area)
  if (this_image() == 1) print "(a, f12.10)", "pi is about ", area
end program pi
