! Traffic whose amounts are known. With an argument, image 2 then stops with an error.
program profiled
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  real(real64) :: a(1000)[*], b(1000), total
  integer :: i, next

  next = modulo(this_image(), num_images()) + 1
  a = 1
  b = 2
  total = 0
  sync all
  do i = 1, 1000
    total = total + a(i)[next]  ! "gets" <é>
  end do
  if (this_image() == 1) call sleep(1)
  sync all  ! waits
  do i = 1, 3
    a(1:500)[next] = b(1:500)  ! puts
  end do
  call co_sum(total)  ! sums
  if (command_argument_count() > 0 .and. this_image() == 2) error stop 7
  sync all
end program profiled
