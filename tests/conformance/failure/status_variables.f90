! STAT= may have any kind and be any variable. ERRMSG= is padded or cut, and kept on success.
! images: 2 3
! allow(unchecked-stat, assumed-size-character-intent)
program status_variables
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind, event_type, int16, int64, lock_type, &
    stat_failed_image, stat_locked, stat_locked_other_image, stat_stopped_image, stat_unlocked, &
    stat_unlocked_failed_image, team_type
  use checks, only: check, pass
  implicit none (type, external)
  type :: report_t
    integer(int64) :: status(3) = -1
    character(400) :: message = repeat("#", 400)
  end type report_t
  type(report_t) :: report
  type(event_type) :: bell[*]
  type(lock_type) :: guard[*]
  type(team_type) :: everyone
  integer(atomic_int_kind) :: atom[*]
  integer, allocatable :: a(:)[:]
  integer(int16) :: short(12)
  integer :: codes(6), x, k
  character(12) :: text

  codes = [stat_failed_image, stat_locked, stat_locked_other_image, stat_stopped_image, &
    stat_unlocked, stat_unlocked_failed_image]
  call check(all([(count(codes == codes(k)), k=1, 6)] == 1), "the constants differ")

  short = -1
  text = "untouched"
  allocate (a(2)[*], source=1, stat=short(1), errmsg=text)
  sync memory (stat=short(2), errmsg=text)
  x = a(1)[1, stat=short(3)]
  a(2)[this_image(), stat=short(4)] = x
  event post (bell, stat=short(5), errmsg=text)
  event wait (bell, stat=short(6), errmsg=text)
  call atomic_define(atom, 1, stat=short(7))
  critical (stat=short(8), errmsg=text)
  end critical
  form team (1, everyone, stat=short(9), errmsg=text)
  change team (everyone, stat=short(10), errmsg=text)
    sync team (everyone, stat=short(11), errmsg=text)
  end team (stat=short(12), errmsg=text)
  call check(all(short == 0) .and. text == "untouched", "success")
  allocate (a(2)[*], stat=report%status(1), errmsg=text)
  call check(report%status(1) > 0 .and. text /= "untouched", "allocating twice")
  deallocate (a)
  deallocate (a, stat=short(1))
  call check(short(1) > 0, "deallocating twice")

  lock (guard)
  text = repeat("#", 12)
  lock (guard, stat=report%status(2), errmsg=text(3:6))
  call check(report%status(2) == stat_locked, "a component of kind 8")
  call check(text(:2) // text(7:) == repeat("#", 8) .and. text(3:6) /= "####", "a substring")
  unlock (guard)
  call add_up(x)
  call add_up(x, short(1))
  call check(x == num_images()**2 .and. short(1) == 0, "optional arguments")

  sync all
  if (this_image() == 1) stop
  sync images ([1_int64], stat=report%status(3), errmsg=report%message)
  call check(report%status(3) == stat_stopped_image, "a stopped image")
  call check(report%message /= "" .and. index(report%message, "#") == 0, "a long message")
  text = ""
  call add_up(x, short(1), text)
  call check(short(1) == stat_stopped_image .and. text /= "", "optional arguments, on an error")
  call pass()

contains

  subroutine add_up(value, stat, errmsg)
    integer, intent(inout) :: value
    integer(int16), optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg

    call co_sum(value, stat=stat, errmsg=errmsg)
  end subroutine add_up

end program status_variables
