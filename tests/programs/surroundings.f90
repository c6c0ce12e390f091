! Shows what an image is given by whoever starts it, in the way that the first argument names.
program surroundings
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: output_unit
  implicit none (type, external)
  interface
    integer(c_int) function getpid() bind(c)
      import :: c_int
      implicit none (type, external)
    end function getpid
  end interface
  character(:), allocatable :: mode
  integer :: i, status
  logical :: may_go

  mode = argument(1)
  select case (mode)
  case ("arguments")
    do i = 2, command_argument_count()
      if (this_image() == num_images()) print "(3a)", "<", argument(i), ">"
    end do
  case ("first-runs", "last-runs")
    if (this_image() == merge(1, num_images(), mode == "first-runs")) then
      call execute_command_line(argument(2), exitstat=status)
      if (status /= 0) error stop status
    end if
  case ("wait")
    sync all
    print "(i0)", getpid()
    flush (output_unit)
    do
      inquire (file="go", exist=may_go)
      if (may_go) exit
      call pause_briefly()
    end do
  case default
    error stop "unknown mode"
  end select
  sync all

contains

  function argument(number) result(word)
    integer, intent(in) :: number
    character(:), allocatable :: word
    integer :: length

    call get_command_argument(number, length=length)
    allocate (character(length) :: word)
    if (length > 0) call get_command_argument(number, word)
  end function argument

  subroutine pause_briefly()
    interface
      integer(c_int) function usleep(microseconds) bind(c)
        import :: c_int
        implicit none (type, external)
        integer(c_int), value :: microseconds
      end function usleep
    end interface

    status = usleep(10000)
  end subroutine pause_briefly
end program surroundings
