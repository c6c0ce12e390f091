! co_broadcast of a derived type carries its allocatable components, already allocated alike on
! every image.
program co_broadcast_allocatable_components
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, pass
  implicit none (type, external)
  type :: settings
    integer :: steps
    real(real64), allocatable :: weights(:,:)
    integer, allocatable :: seed
  end type settings
  type(settings) :: s
  integer :: i
  integer :: me, n

  me = this_image()
  n = num_images()

  allocate (s%weights(3,4), s%seed)
  s%steps = me
  s%seed = 11*me
  s%weights = reshape([(i*me, i = 1, 12)], [3, 4])
  call co_broadcast(s, n)
  call check(s%steps == n .and. s%seed == 11*n, "scalar component not broadcast")
  call check(all(s%weights == reshape([(i*n, i = 1, 12)], [3, 4])), "array component not broadcast")
  sync all
  call pass()
end program co_broadcast_allocatable_components
