! Waits on four images that never end, and some that only take long. The first argument picks one.
program deadlocks
  use, intrinsic :: iso_fortran_env, only: event_type, lock_type
  implicit none (type, external)
  type(event_type) :: never[*]
  type(lock_type) :: guard[*]
  character(20) :: mode
  integer :: me

  call get_command_argument(1, mode)
  me = this_image()
  if (me == 1) lock (guard[4])
  sync all
  select case (mode)
  case ("mixed")
    if (me == 1) sync all  ! barrier
    if (me == 2) sync images ([1, 3])  ! partners
    if (me == 3) lock (guard[4])  ! lock
    if (me == 4) event wait (never, until_count=2)  ! event
  case ("after_stop")
    if (me > 1) event wait (never)  ! abandoned
  case ("reading")
    if (me == 1) print "(a)", "reading"
    flush (6)
    if (me == 1) read *, mode
    if (me == 1) unlock (guard[4])
    if (me == 2) lock (guard[4])
    if (me == 2) unlock (guard[4])
    sync all
  case default
    error stop "no such mode"
  end select
end program deadlocks
