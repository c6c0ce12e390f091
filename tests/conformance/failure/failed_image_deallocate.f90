! DEALLOCATE of a coarray reports a failed image in STAT= and ERRMSG=, and deallocates.
! images: 2 3 4
program failed_image_deallocate
  use, intrinsic :: iso_fortran_env, only: stat_failed_image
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
  if (me == n) fail image
  message = ""
  deallocate (a, stat=st, errmsg=message)
  call check(st == stat_failed_image .and. message /= "", "DEALLOCATE")
  call check(.not. allocated(a), "it is still allocated")
  sync images ([(k, k = 1, n - 1)])
  call pass()
end program failed_image_deallocate
