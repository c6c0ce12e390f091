! DEALLOCATE of a coarray reports a stopped image in STAT= and ERRMSG=.
! images: 2 3 4
program stopped_image_deallocate
  use, intrinsic :: iso_fortran_env, only: stat_stopped_image
  use checks, only: check, pass
  implicit none (type, external)
  integer, allocatable :: a(:)[:]
  character(80) :: message
  integer :: st, k
  integer :: me, n

  me = this_image()
  n = num_images()

  allocate (a(10)[*], stat=st)
  sync all (stat=st)
  if (me == n) stop
  message = ""
  deallocate (a, stat=st, errmsg=message)
  call check(st == stat_stopped_image .and. message /= "", "DEALLOCATE")
  sync images ([(k, k = 1, n - 1)])
  call pass()
end program stopped_image_deallocate
