! FAILED_IMAGES, STOPPED_IMAGES and IMAGE_STATUS tell failed, stopped and active images apart.
! images: 4 5
program image_lists
  use, intrinsic :: iso_fortran_env, only: int8, int64, stat_failed_image, stat_stopped_image
  use checks, only: check, pass
  implicit none (type, external)
  integer, allocatable :: list(:)
  integer(int64), allocatable :: wide(:)
  integer(int8), allocatable :: narrow(:)
  integer :: st, k
  integer :: me, n

  me = this_image()
  n = num_images()

  call check(size(failed_images()) == 0 .and. size(stopped_images()) == 0, "lists at the start")
  call check(all([(image_status(k), k = 1, n)] == 0), "status at the start")
  sync all (stat=st)
  if (me == 1 .or. me == 3) fail image
  if (me == 2) stop
  do k = 1, 3
    sync images (k, stat=st)
    call check(st == merge(stat_stopped_image, stat_failed_image, k == 2), "SYNC IMAGES")
    call check(image_status(k) == st, "IMAGE_STATUS")
  end do
  call check(image_status(n) == 0, "status of an active image")
  list = failed_images()
  call check(size(list) == 2, "number of failed images")
  call check(all(list == [1, 3]), "failed images")
  wide = failed_images(kind=int64)
  call check(all(wide == [1, 3]), "failed images of another kind")
  narrow = stopped_images(kind=int8)
  call check(size(narrow) == 1 .and. all(narrow == 2), "stopped images")
  sync images ([(k, k = 4, n)])
  sync all (stat=st)
  call check(st == stat_stopped_image, "a stopped image takes precedence")
  call pass()
end program image_lists
