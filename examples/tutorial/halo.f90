! Heat spreads into a square plate from its left edge. Each image holds a band of columns.
program halo
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  integer, parameter :: n = 48, steps = 1000
  real(real64), allocatable :: t(:, :)[:]
  real(real64) :: mean
  integer, allocatable :: neighbours(:)
  integer :: me, last, width, step

  me = this_image()
  last = num_images()
  if (mod(n, last) /= 0) error stop "the number of images must divide 48"
  width = n/last
  allocate (neighbours, source=pack([me - 1, me + 1], [me > 1, me < last]))
  allocate (t(0:n + 1, 0:width + 1)[*], source=0.0_real64)
  if (me == 1) t(:, 0) = 100

  do step = 1, steps
    sync images (neighbours)  ! their halos are free to be overwritten
    if (me > 1) t(1:n, width + 1)[me - 1] = t(1:n, 1)
    if (me < last) t(1:n, 0)[me + 1] = t(1:n, width)
    sync images (neighbours)  ! our halos are filled
    t(1:n, 1:width) = (t(0:n - 1, 1:width) + t(2:n + 1, 1:width) &
                       + t(1:n, 0:width - 1) + t(1:n, 2:width + 1))/4
  end do

  mean = sum(t(1:n, 1:width))/n**2
  call co_sum(mean)
  if (me == 1) print "(a, f9.6)", "mean temperature: ", mean
end program halo
