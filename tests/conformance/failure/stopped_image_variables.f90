! EVENT POST reports a stopped image in STAT=. Its locks and atomic variables go on working.
! images: 2 3 4
program stopped_image_variables
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind, event_type, lock_type, &
    stat_stopped_image
  use checks, only: check, pass
  implicit none (type, external)
  type(event_type) :: ready[*]
  type(lock_type) :: guard[*]
  integer(atomic_int_kind) :: atom[*]
  character(80) :: message
  integer :: st

  atom = 0
  sync all
  if (this_image() == 1) then
    event wait (ready, until_count=num_images() - 1)
    stop
  end if
  event post (ready[1], stat=st)
  call check(st == 0, "the post that lets the image stop")
  sync images (1, stat=st)
  call check(st == stat_stopped_image, "SYNC IMAGES")

  message = ""
  event post (ready[1], stat=st, errmsg=message)
  call check(st == stat_stopped_image .and. message /= "", "EVENT POST")
  event post (ready, stat=st)
  call check(st == 0, "EVENT POST to a running image")
  event wait (ready)
  lock (guard[1], stat=st)
  call check(st == 0, "LOCK")
  unlock (guard[1], stat=st)
  call check(st == 0, "UNLOCK")
  call atomic_add(atom[1], 1, stat=st)
  call check(st == 0, "ATOMIC_ADD")
  call pass()
end program stopped_image_variables
