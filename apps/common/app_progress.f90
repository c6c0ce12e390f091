!> A progress line on standard error, shown by image 1 and only on a terminal.
module app_progress
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: error_unit, real64
  use cafetto_grid, only: stopwatch
  implicit none (type, external)
  private
  public :: begin_progress, show_progress, clear_progress

  interface
    integer(c_int) function is_terminal(descriptor) bind(c, name="isatty")
      import :: c_int
      implicit none (type, external)
      integer(c_int), value :: descriptor
    end function is_terminal
  end interface

  real(real64), parameter :: seconds_between_updates = 0.2_real64
  character(*), parameter :: erase_line = achar(13) // achar(27) // "[K"
  type(stopwatch) :: watch
  real(real64) :: next_update = 0
  logical :: enabled = .false., visible = .false.

contains

  subroutine begin_progress()
    character(8) :: relayed
    ! Under cafrun standard error is a pipe, and this variable says where it leads.
    call get_environment_variable("CAFETTO_TERMINAL", relayed)
    enabled = is_terminal(2) == 1
    enabled = (enabled .or. relayed == "on") .and. this_image() == 1
    watch = stopwatch()
    call watch%start()
    next_update = 0
  end subroutine begin_progress

  !> Cheap enough for every step. `fraction` runs from 0 to 1.
  subroutine show_progress(step, fraction)
    integer, intent(in) :: step
    real(real64), intent(in) :: fraction
    real(real64) :: now, done
    if (.not. enabled) return
    now = watch%seconds()
    if (now < next_update) return
    next_update = now + seconds_between_updates
    done = min(1.0_real64, max(1e-9_real64, fraction))
    write (error_unit, "(a, 'step ', i0, ', ', i0, '% done, ', i0, ' s left')", advance="no") &
      erase_line, step, int(100 * done), nint(min(1e9_real64, now * (1 - done) / done))
    flush (error_unit)
    visible = .true.
  end subroutine show_progress

  subroutine clear_progress()
    if (.not. visible) return
    write (error_unit, "(a)", advance="no") erase_line
    flush (error_unit)
    visible = .false.
  end subroutine clear_progress

end module app_progress
