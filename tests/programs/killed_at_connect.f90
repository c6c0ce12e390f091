! Image 4 dies while image 2, on another host, opens its first connection to it.
program killed_at_connect
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: stat_failed_image
  use checks, only: check, pass
  implicit none (type, external)
  interface
    integer(c_int) function getpid() bind(c)
      import :: c_int
      implicit none (type, external)
    end function getpid
    subroutine kill_at_next_connect(pid) bind(c)
      import :: c_int
      implicit none (type, external)
      integer(c_int), value :: pid
    end subroutine kill_at_next_connect
  end interface
  integer(c_int), save :: pid[*]
  integer(c_int) :: victim
  integer :: status

  pid = getpid()
  sync all
  if (this_image() == 3) pid[2] = pid[4]
  sync all (stat=status)  ! others may still be in it when image 4 dies
  if (this_image() == 2) then
    call kill_at_next_connect(pid)
    victim = pid[4, stat=status]
    call check(status == stat_failed_image, "the status of the get")
  end if
  sync all (stat=status)
  call check(status == stat_failed_image, "the status of SYNC ALL")
  call pass()
end program killed_at_connect
