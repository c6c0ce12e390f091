!> Messages that all images agree on, printed once. Everything here is collective.
module app_failure
  use, intrinsic :: iso_fortran_env, only: error_unit, output_unit
  use cafetto_grid, only: stop_communication
  use cafetto_grid_files, only: share_error
  use app_progress, only: clear_progress
  implicit none (type, external)
  private
  public :: set_program_name, say, warn, fail, fail_on, leave

  integer, parameter, public :: status_mismatch = 1, status_bad_input = 2
  character(:), allocatable :: program_name

contains

  subroutine set_program_name(name)
    character(*), intent(in) :: name
    program_name = name
  end subroutine set_program_name

  !> One line on standard output.
  subroutine say(line)
    character(*), intent(in) :: line
    call clear_progress()
    if (this_image() == 1) write (output_unit, "(a)") line
  end subroutine say

  subroutine warn(message)
    character(*), intent(in) :: message
    call complain("warning: " // message)
  end subroutine warn

  subroutine fail(message, status)
    character(*), intent(in) :: message
    integer, intent(in), optional :: status
    call complain(message)
    if (present(status)) call leave(status)
    call leave(status_bad_input)
  end subroutine fail

  !> Fails if `error` is allocated on any image.
  subroutine fail_on(error)
    character(:), allocatable, intent(inout) :: error
    call share_error(error)
    if (allocated(error)) call fail(error)
  end subroutine fail_on

  subroutine complain(message)
    character(*), intent(in) :: message
    if (this_image() /= 1) return
    if (.not. allocated(program_name)) program_name = "cafetto"
    call clear_progress()
    flush (output_unit)
    write (error_unit, "(a)") program_name // ": " // message
    flush (error_unit)
  end subroutine complain

  !> Ends the program in good order.
  subroutine leave(status)
    integer, intent(in) :: status
    flush (output_unit)
    sync all
    call stop_communication()
    stop status, quiet=.true.
  end subroutine leave

end module app_failure
