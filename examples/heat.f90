! The heat equation in a cube whose walls stay cold. Each image holds a slab, and sends its outer
! planes to its neighbours as plain array sections. The result is checked against the exact one.
program heat
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none (type, external)
  integer, parameter :: n = 96, steps = 400
  real(real64), parameter :: pi = acos(-1.0_real64), h = 1.0_real64/(n + 1), dt = h**2/8
  real(real64), allocatable :: u(:, :, :)[:], next(:, :, :), start(:, :, :)
  real(real64) :: error
  integer, allocatable :: neighbours(:)
  integer(int64) :: began, ended, rate
  integer :: me, images, planes, i, j, k, step

  me = this_image()
  images = num_images()
  if (images > n) error stop "there are more images than planes"
  planes = planes_of(me)
  allocate (neighbours, source=pack([me - 1, me + 1], [me > 1, me < images]))
  allocate (u(0:n + 1, 0:n + 1, 0:(n - 1)/images + 2)[*], source=0.0_real64)
  allocate (start(n, n, planes), next(n, n, planes))
  do concurrent (i=1:n, j=1:n, k=1:planes)
    start(i, j, k) = sin(pi*i*h)*sin(pi*j*h)*sin(pi*(k + n*(me - 1)/images)*h)
  end do
  u(1:n, 1:n, 1:planes) = start

  call system_clock(began, rate)
  do step = 1, steps
    if (me > 1) u(1:n, 1:n, planes_of(me - 1) + 1)[me - 1] = u(1:n, 1:n, 1)
    if (me < images) u(1:n, 1:n, 0)[me + 1] = u(1:n, 1:n, planes)
    sync images (neighbours)  ! the planes have arrived
    do concurrent (i=1:n, j=1:n, k=1:planes)
      next(i, j, k) = u(i, j, k) + dt/h**2*(u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) &
                      + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1) - 6*u(i, j, k))
    end do
    u(1:n, 1:n, 1:planes) = next
    sync images (neighbours)  ! and have been used
  end do
  call system_clock(ended)

  error = maxval(abs(next - start*exp(-3*pi**2*steps*dt)))
  call co_max(error)
  if (me == 1) then
    print "(i0, a, i0, a, i0, a, f6.2, a)", steps, " steps on ", n, "^3 points and ", images, &
      " images:", real(ended - began)/real(rate), " s"
    print "(a, es9.2)", "largest difference from the exact solution:", error
  end if
  if (error > 1.0e-4_real64) error stop "the result is wrong"

contains

  pure integer function planes_of(image)
    integer, intent(in) :: image
    planes_of = n*image/images - n*(image - 1)/images
  end function planes_of
end program heat
