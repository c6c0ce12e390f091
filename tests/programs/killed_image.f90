! The last image is killed while it holds a lock and others wait for that lock; they carry on.
program killed_image
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: event_type, lock_type, stat_failed_image
  use checks, only: check, pass
  implicit none (type, external)
  interface
    integer(c_int) function raise(signal) bind(c)
      import :: c_int
      implicit none (type, external)
      integer(c_int), value :: signal
    end function raise
  end interface
  integer(c_int), parameter :: sigkill = 9
  type(lock_type), save :: door[*]
  type(event_type), save :: never[*]
  integer, save :: visits[*] = 0
  integer :: status, last, total

  last = num_images()
  if (this_image() == last) lock (door[1])
  sync all (stat=status)
  if (this_image() == last) then
    call execute_command_line("sleep 0.1")
    status = raise(sigkill)
  end if

  lock (door[1], stat=status)
  visits[1] = visits[1] + 1
  unlock (door[1])
  sync all (stat=status)
  call check(status == stat_failed_image, "SYNC ALL's status")
  call check(visits[1] == last - 1, "every survivor held the lock")
  call check(all(failed_images() == [last]), "failed_images")
  total = 1
  call co_sum(total, stat=status)
  call check(status == stat_failed_image, "CO_SUM's status")
  if (this_image() == 1) then
    event wait (never, stat=status)
    call check(status > 0, "waiting for an event that nobody can post")
  end if
  sync all (stat=status)
  call pass()
end program killed_image
