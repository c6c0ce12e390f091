!> The flows that can be run, in lattice units. Cells count from 1 over the whole grid, and walls
!> lie half a cell outside it.
module lbm_cases
  use, intrinsic :: iso_fortran_env, only: real64
  use app_failure, only: fail
  use app_run, only: application
  implicit none (type, external)
  private
  public :: add_case_options, chosen_case

  real(real64), parameter :: pi = acos(-1.0_real64)
  real(real64), parameter, public :: cavity_reynolds = 100

  type, public :: flow_case
    character(12) :: name = "", obstacle = "none"
    integer :: cells(3) = 0, steps = 0
    logical :: periodic(3) = .false.
    real(real64) :: tau = 0
    real(real64) :: speed = 0            !< of the lid, the channel's centre or the vortices
    real(real64) :: lid_speed = 0        !< along x, of the wall above the last y
    real(real64) :: acceleration(3) = 0
    real(real64) :: radius = 0           !< of the obstacle
  contains
    procedure :: viscosity, reynolds, is_wall, is_solid, initial_state, vortex_velocity
  end type flow_case

contains

  subroutine add_case_options(app)
    type(application), intent(inout) :: app
    call app%add_choice("--case", "cavity, ghia, poiseuille, taylor-green", "the flow")
    call app%add_option("--size", "XxYxZ", "cells; this and the next three default by case")
    call app%add_option("--steps", "N", "time steps")
    call app%add_option("--tau", "T", "the relaxation time, above 0.5")
    call app%add_option("--velocity", "U", "of the lid, the channel's centre or the vortices")
    call app%add_choice("--obstacle", "none, sphere, cylinder", "a solid in the centre")
    call app%add_option("--radius", "R", "of the obstacle, in cells (default Y / 5)")
  end subroutine add_case_options

  !> Later defaults depend on earlier choices: a cavity keeps its Reynolds number on any grid.
  type(flow_case) function chosen_case(app) result(flow)
    type(application), intent(in) :: app
    flow%name = app%get_text("--case")
    call choose_grid(flow, app)
    call choose_physics(flow, app)
    flow%steps = nint(min(1e9_real64, default_steps(flow)))
    if (app%given("--steps")) flow%steps = app%get_integer("--steps", minimum=1)
    flow%obstacle = app%get_text("--obstacle")
    flow%radius = flow%cells(2) / 5.0_real64
    if (app%given("--radius")) then
      if (flow%obstacle == "none") call fail("--radius needs an --obstacle")
      flow%radius = app%get_real("--radius", above=0.0_real64)
    end if
  end function chosen_case

  subroutine choose_grid(flow, app)
    type(flow_case), intent(inout) :: flow
    type(application), intent(in) :: app
    select case (flow%name)
    case ("cavity")
      flow%cells = 64
    case ("ghia")
      flow%cells = [48, 48, 1]
      flow%periodic(3) = .true.
    case ("poiseuille")
      flow%cells = [8, 16, 2]
      flow%periodic = [.true., .false., .true.]
    case default
      flow%cells = [64, 64, 1]
      flow%periodic = .true.
    end select
    if (app%given("--size")) flow%cells = app%get_integers("--size", 3, minimum=1)
    if (flow%name /= "taylor-green") return
    if (flow%cells(1) /= flow%cells(2) .or. flow%cells(1) < 4) then
      call fail("--case taylor-green needs as many cells along x as along y, and at least 4")
    end if
  end subroutine choose_grid

  subroutine choose_physics(flow, app)
    type(flow_case), intent(inout) :: flow
    type(application), intent(in) :: app
    logical :: has_lid

    has_lid = flow%name == "cavity" .or. flow%name == "ghia"
    flow%speed = merge(0.1_real64, 0.05_real64, has_lid)
    if (flow%name == "taylor-green") flow%speed = 0.64_real64 / flow%cells(1)
    if (app%given("--velocity")) then
      flow%speed = app%get_real("--velocity", above=0.0_real64, maximum=0.3_real64)
    end if
    flow%tau = 0.8_real64
    if (has_lid) flow%tau = 0.5_real64 + 3 * flow%speed * flow%cells(2) / cavity_reynolds
    if (app%given("--tau")) flow%tau = app%get_real("--tau", above=0.5_real64)
    if (has_lid) flow%lid_speed = flow%speed
    if (flow%name == "poiseuille") then
      flow%acceleration(1) = 8 * flow%viscosity() * flow%speed / real(flow%cells(2), real64)**2
    end if
  end subroutine choose_physics

  !> The steady flows get time to settle.
  pure real(real64) function default_steps(flow) result(steps)
    type(flow_case), intent(in) :: flow
    real(real64) :: height
    height = flow%cells(2)
    select case (flow%name)
    case ("ghia")
      steps = 25 * height / flow%speed
    case ("poiseuille")
      steps = 2.5_real64 * height**2 / flow%viscosity()
    case ("taylor-green")
      steps = height**2 / 8
    case default
      steps = 1000
    end select
    steps = max(steps, 1.0_real64)
  end function default_steps

  pure real(real64) function viscosity(self)
    class(flow_case), intent(in) :: self
    viscosity = (self%tau - 0.5_real64) / 3
  end function viscosity

  pure real(real64) function reynolds(self)
    class(flow_case), intent(in) :: self
    reynolds = self%speed * self%cells(2) / self%viscosity()
  end function reynolds

  pure logical function is_wall(self, cell)
    class(flow_case), intent(in) :: self
    integer, intent(in) :: cell(3)
    is_wall = any((cell < 1 .or. cell > self%cells) .and. .not. self%periodic)
  end function is_wall

  !> In a wall or in the obstacle. A cylinder runs along z.
  pure logical function is_solid(self, cell)
    class(flow_case), intent(in) :: self
    integer, intent(in) :: cell(3)
    real(real64) :: from_centre(3)
    is_solid = self%is_wall(cell)
    if (is_solid .or. self%obstacle == "none") return
    from_centre = modulo(cell - 1, self%cells) - (self%cells - 1) / 2.0_real64
    if (self%obstacle == "cylinder") from_centre(3) = 0
    is_solid = sum(from_centre**2) <= self%radius**2
  end function is_solid

  pure subroutine initial_state(self, cell, density, u)
    class(flow_case), intent(in) :: self
    integer, intent(in) :: cell(3)
    real(real64), intent(out) :: density, u(3)
    density = 1
    u = 0
    if (self%name /= "taylor-green") return
    density = 1 - 0.75_real64 * self%speed**2 * sum(cos(4 * pi * (cell(:2) - 1) / self%cells(1)))
    u = self%vortex_velocity(cell, step=0)
  end subroutine initial_state

  !> The Taylor-Green solution.
  pure function vortex_velocity(self, cell, step) result(u)
    class(flow_case), intent(in) :: self
    integer, intent(in) :: cell(3), step
    real(real64) :: u(3), k, x, y
    k = 2 * pi / self%cells(1)
    x = k * (cell(1) - 1)
    y = k * (cell(2) - 1)
    u = self%speed * exp(-2 * self%viscosity() * k**2 * step) &
        * [-cos(x) * sin(y), sin(x) * cos(y), 0.0_real64]
  end function vortex_velocity

end module lbm_cases
