! A forked child has its own copy of the heap and the coarrays, and commands run as usual.
program child_processes
  use, intrinsic :: iso_c_binding, only: c_int
  use checks, only: check, pass
  implicit none (type, external)
  interface
    integer(c_int) function fork() bind(c)
      import :: c_int
      implicit none (type, external)
    end function fork
    integer(c_int) function waitpid(pid, status, options) bind(c)
      import :: c_int
      implicit none (type, external)
      integer(c_int), value :: pid, options
      integer(c_int), intent(out) :: status
    end function waitpid
  end interface
  integer, allocatable, volatile :: small(:), large(:)
  integer, allocatable, volatile :: shared(:)[:]
  integer(c_int) :: child, status
  character(4096) :: other_program

  allocate (small(10), large(3000000), source=1)
  allocate (shared(1000)[*], source=1)
  child = fork()
  if (child == 0) then
    call execute_command_line("sleep 0.05")
    if (any(small /= 1) .or. any(large /= 1) .or. any(shared /= 1)) stop 1, quiet = .true.
    small(:) = 3
    large(:) = 3
    shared(:) = 3
    deallocate (small, large)
    allocate (small(10), source=3)
    stop 7, quiet = .true.
  end if
  small(:) = 2
  large(:) = 2
  shared(:) = 2
  call check(waitpid(child, status, 0) == child, "waitpid")
  call check(status == 7*256, "the child saw the parent's later writes")
  call check(all(small == 2) .and. all(large == 2) .and. all(shared == 2), "the child's writes")

  call execute_command_line("exit 5", exitstat=status)
  call check(status == 5, "a command's status")
  call execute_command_line("true", wait=.false.)
  call get_command_argument(1, other_program)
  call execute_command_line('test "$(CAFETTO_NUM_IMAGES=3 '//trim(other_program)//' count)" = 3', &
                            exitstat=status)
  call check(status == 0, "another coarray program is a job of its own")
  sync all
  call pass()
end program child_processes
