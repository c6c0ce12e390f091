! Unlocking a free lock reports STAT_UNLOCKED with a message, and the lock stays usable.
program unlock_status
  use, intrinsic :: iso_fortran_env, only: lock_type, stat_locked, stat_unlocked
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type(lock_type) :: door[*]
  integer :: st
  logical :: got
  character(80) :: message
  integer :: right

  right = right_image()

  message = ""
  st = -1
  unlock (door[right], stat=st, errmsg=message)
  call check(st == stat_unlocked, "STAT_UNLOCKED")
  call check(message /= "", "ERRMSG= was not set")
  message = "untouched"
  lock (door[right], acquired_lock=got, stat=st, errmsg=message)
  call check(got .and. st == 0 .and. message == "untouched", "locking afterwards")
  lock (door[right], acquired_lock=got, stat=st)
  call check(st == stat_locked, "trying a lock that this image holds")
  unlock (door[right], stat=st, errmsg=message)
  call check(st == 0 .and. message == "untouched", "unlocking")
  call pass()
end program unlock_status
