! LOCK and UNLOCK report misuse through STAT= and ERRMSG=, and a refused UNLOCK leaves the lock
! held.
! images: 2 3 4
program lock_stat_codes
  use, intrinsic :: iso_fortran_env, only: lock_type, stat_locked, stat_locked_other_image
  use checks, only: check, pass
  implicit none (type, external)
  type(lock_type) :: door[*]
  integer :: st
  logical :: got
  character(80) :: msg
  integer :: me

  me = this_image()

  if (me == 1) then
    lock (door[1], stat=st)
    call check(st == 0, "first lock failed")
    msg = ""
    lock (door[1], stat=st, errmsg=msg)
    call check(st == stat_locked, "second lock did not give stat_locked")
    call check(msg /= "", "errmsg was not set")
  end if
  sync all
  if (me == 2) then
    unlock (door[1], stat=st)
    call check(st == stat_locked_other_image, "foreign unlock did not give stat_locked_other_image")
    lock (door[1], acquired_lock=got)
    call check(.not. got, "acquired a lock that another image holds")
  end if
  sync all
  if (me == 1) then
    unlock (door[1], stat=st)
    call check(st == 0, "the owner could not unlock")
  end if
  sync all
  call pass()
end program lock_stat_codes
