! A lock held by a failed image does not block the survivors, and excludes them afterwards.
! images: 2 3 4
program failed_lock_holder
  use, intrinsic :: iso_fortran_env, only: lock_type, stat_failed_image, stat_locked, &
      stat_locked_other_image
  use checks, only: check, pass
  implicit none (type, external)
  integer :: before
  type(lock_type) :: guard[*], lost[*]
  integer :: counter[*], round, st
  character(80) :: message
  integer :: me, n

  me = this_image()
  n = num_images()

  counter = 0
  if (me == n) lock (guard[1])
  sync all (stat=st)
  if (me == n) fail image

  ! gfortran has no STAT_UNLOCKED_FAILED_IMAGE to compare with. The image that is told of the
  ! failure may or may not hold the lock by then, so every image unlocks with STAT=.
  lock (guard[1], stat=st)
  call check(st /= stat_locked .and. st /= stat_locked_other_image, "first LOCK")
  unlock (guard[1], stat=st)
  sync all (stat=st)
  do round = 1, 30
    lock (guard[1], stat=st)
    call check(st == 0, "LOCK after the recovery")
    before = counter[1]
    counter[1] = before + 1
    unlock (guard[1])
  end do
  sync all (stat=st)
  call check(counter[1] == 30*(n - 1), "an update was lost")
  message = ""
  lock (lost[n], stat=st, errmsg=message)
  call check(st == stat_failed_image .and. message /= "", "a lock on the failed image")
  sync all (stat=st)
  call pass()
end program failed_lock_holder
