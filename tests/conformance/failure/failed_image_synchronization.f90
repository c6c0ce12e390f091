! SYNC ALL and SYNC IMAGES report a failed image in STAT= and ERRMSG=.
! images: 2 3 4
program failed_image_synchronization
  use, intrinsic :: iso_fortran_env, only: event_type, stat_failed_image
  use checks, only: check, pass
  implicit none (type, external)
  character(80) :: message
  type(event_type) :: done[*]
  integer :: st, k
  integer :: me, n

  me = this_image()
  n = num_images()

  if (me == 1) fail image
  message = ""
  sync all (stat=st, errmsg=message)
  call check(st == stat_failed_image .and. message /= "", "SYNC ALL")
  message = ""
  sync images (1, stat=st, errmsg=message)
  call check(st == stat_failed_image .and. message /= "", "SYNC IMAGES")
  message = ""
  sync all (stat=st, errmsg=message)
  call check(st == stat_failed_image .and. message /= "", "a second SYNC ALL")
  message = ""
  sync images (*, stat=st, errmsg=message)
  call check(st == stat_failed_image .and. message /= "", "SYNC IMAGES (*)")
  sync memory (stat=st)
  call check(st == 0, "SYNC MEMORY")

  ! No survivor ends before the others have finished, or it would count as stopped.
  do k = 2, n
    event post (done[k])
  end do
  event wait (done, until_count=n - 1)
  call pass()
end program failed_image_synchronization
