!> A problem on all images: its distributed state, and the communication of a time step.
module mhd_simulation
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use cafetto_grid, only: box, field_set, global_max, grid, halo_plan
  use app_failure, only: fail
  use app_text, only: text
  use mhd_block, only: block_t, halo_zones, new_block
  use mhd_problems, only: problem_t, set_initial_state
  use mhd_scheme, only: advance, largest_crossing_rate
  use mhd_variables, only: field_count
  implicit none (type, external)
  private

  !> With the cells and their lower faces, this is all that decides the rest of a run.
  type, public :: schedule_t
    integer :: step = 0
    real(dp) :: time = 0, end_time = 0, cfl = 0
  end type schedule_t

  !> Declare it with TARGET. All its procedures are collective.
  type, public :: simulation_t
    type(problem_t) :: problem
    type(schedule_t) :: schedule
    type(block_t) :: block
    !> Between steps, the halo is full.
    type(field_set) :: state
    type(halo_plan), private :: halos
    real(dp), allocatable, private :: half_step(:, :)
    real(dp), private :: crossing_rate = 0
    logical, private :: overlap = .false.
  contains
    procedure :: create, refresh, take_step, finished
  end type simulation_t

contains

  !> Sets up the problem's initial state.
  subroutine create(self, problem, mesh, schedule, overlap)
    class(simulation_t), target, intent(inout) :: self
    type(problem_t), intent(in) :: problem
    type(grid), intent(in) :: mesh
    type(schedule_t), intent(in) :: schedule
    logical, intent(in) :: overlap

    self%problem = problem
    self%schedule = schedule
    self%overlap = overlap
    call self%state%create(mesh, field_count, halo_zones)
    call self%state%plan(self%halos)
    self%block = new_block(self%state, problem%lengths)
    if (allocated(self%half_step)) deallocate (self%half_step)
    allocate (self%half_step(self%block%size, field_count), source=1.0_dp)
    call set_initial_state(problem, self%block, 0.0_dp, self%state%values)
    call self%refresh()
  end subroutine create

  subroutine take_step(self)
    class(simulation_t), target, intent(inout) :: self
    real(dp) :: dt

    associate (now => self%schedule)
      dt = now%cfl/self%crossing_rate
      if (now%time + dt < now%end_time) then
        now%time = now%time + dt
      else
        dt = now%end_time - now%time
        now%time = now%end_time
      end if
      now%step = now%step + 1
    end associate
    call advance(self%block, self%problem%gamma, dt, self%state%values, self%half_step)
    call self%refresh()
  end subroutine take_step

  pure logical function finished(self)
    class(simulation_t), intent(in) :: self

    finished = self%schedule%time >= self%schedule%end_time
  end function finished

  !> After the own cells have changed: fills the halo and finds the next time step. Ends the
  !> program if the state is not physical.
  subroutine refresh(self)
    class(simulation_t), target, intent(inout) :: self
    type(box) :: early, late
    integer :: axis

    ! The last cells along each axis have their upper faces in the halo, so they must wait.
    early = box(hi=self%block%cells - self%block%steps)
    late = box(hi=self%block%cells)
    self%crossing_rate = 0
    call self%state%start(self%halos)
    if (self%overlap) call survey(early)
    call self%state%finish(self%halos)
    if (.not. self%problem%periodic(1)) call extend_ends(self%state)
    if (self%overlap) then
      do axis = 3, 1, -1
        call survey(box(merge(early%hi + 1, 1, [1, 2, 3] == axis), late%hi))
        late%hi(axis) = early%hi(axis)
      end do
    else
      call survey(late)
    end if
    call global_max(self%crossing_rate)
    if (self%crossing_rate >= huge(1.0_dp)) then
      call fail("a density or pressure is no longer positive at step " // text(self%schedule%step) &
        // ", time " // text(self%schedule%time, 4) // "; try a smaller --cfl")
    end if
  contains
    subroutine survey(cells)
      type(box), intent(in) :: cells

      self%crossing_rate = max(self%crossing_rate, &
        largest_crossing_rate(self%block, cells, self%problem%gamma, self%state%values))
    end subroutine survey
  end subroutine refresh

  !> Outflow along x: the cells beyond each end repeat the last. That keeps div B at zero only in
  !> problems that vary along x alone.
  subroutine extend_ends(state)
    type(field_set), intent(inout) :: state
    integer :: first, last, i

    first = 1 - state%mesh%offset(1)
    last = state%mesh%cells(1) - state%mesh%offset(1)
    do i = 1 - halo_zones, first - 1
      state%values(i, :, :, :) = state%values(first, :, :, :)
    end do
    do i = last + 1, state%mesh%n(1) + halo_zones
      state%values(i, :, :, :) = state%values(last, :, :, :)
    end do
  end subroutine extend_ends

end module mhd_simulation
