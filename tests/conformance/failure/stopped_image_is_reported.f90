! After one image stops, SYNC ALL gives stat_stopped_image, and image_status and stopped_images
! name that image.
! images: 2 3 4
program stopped_image_is_reported
  use, intrinsic :: iso_fortran_env, only: stat_stopped_image
  use checks, only: check, pass
  implicit none (type, external)
  integer, allocatable :: gone(:)
  integer :: st, k
  integer :: me, n

  me = this_image()
  n = num_images()

  sync all
  if (me == n) stop
  sync all (stat=st)
  call check(st == stat_stopped_image, "sync all did not report the stopped image")
  call check(image_status(n) == stat_stopped_image, "image_status did not report it")
  gone = stopped_images()
  call check(size(gone) == 1, "stopped_images has the wrong size")
  call check(gone(1) == n, "stopped_images names the wrong image")
  sync images ([(k, k = 1, n - 1)])
  call pass()
end program stopped_image_is_reported
