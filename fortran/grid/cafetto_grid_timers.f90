!> Wall-clock timers.
module cafetto_grid_timers
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none (type, external)
  private

  !> Adds up the time between start and stop. Pairs may nest; only the outermost counts.
  type, public :: stopwatch
    private
    integer(int64) :: ticks = 0
    integer(int64) :: started_at = 0
    integer :: nesting = 0
  contains
    procedure :: start => start_watch
    procedure :: stop => stop_watch
    procedure :: reset
    procedure :: seconds
  end type stopwatch

  !> This image's time in halo exchanges and reductions, waiting included. A program that also
  !> communicates by other means can add that time too.
  type(stopwatch), public :: communication_timer

contains

  subroutine start_watch(self)
    class(stopwatch), intent(inout) :: self
    if (self%nesting == 0) call system_clock(self%started_at)
    self%nesting = self%nesting + 1
  end subroutine start_watch

  subroutine stop_watch(self)
    class(stopwatch), intent(inout) :: self
    integer(int64) :: now
    if (self%nesting == 0) error stop "stopwatch: stop without start"
    self%nesting = self%nesting - 1
    if (self%nesting > 0) return
    call system_clock(now)
    self%ticks = self%ticks + (now - self%started_at)
  end subroutine stop_watch

  subroutine reset(self)
    class(stopwatch), intent(inout) :: self
    self%ticks = 0
    call system_clock(self%started_at)
  end subroutine reset

  !> The total so far, also while the watch runs.
  real(real64) function seconds(self)
    class(stopwatch), intent(in) :: self
    integer(int64) :: now, rate, ticks
    call system_clock(now, rate)
    ticks = self%ticks
    if (self%nesting > 0) ticks = ticks + (now - self%started_at)
    seconds = real(ticks, real64) / real(rate, real64)
  end function seconds

end module cafetto_grid_timers
