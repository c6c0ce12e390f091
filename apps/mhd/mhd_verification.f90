!> What --verify checks. The reference values of the shock tube and the vortex were computed with
!> Athena++ (HLLD, piecewise-linear, constrained transport), which is a different code.
module mhd_verification
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use cafetto_grid, only: grid
  use app_failure, only: fail, fail_on
  use app_run, only: application
  use app_text, only: text
  use mhd_diagnostics, only: summary_t, conservation_error, primitives_along_x, wave_error
  use mhd_problems, only: problem_t, alfven, blast, brio_wu, orszag_tang, dimensions, &
    new_problem, problem_names
  use mhd_simulation, only: schedule_t, simulation_t
  use mhd_variables, only: field_count, density, magnetic, pressure, velocity
  implicit none (type, external)
  private
  public :: require_reference, verify_run

  real(dp), parameter :: rounding_level = 1.0e-12_dp

contains

  !> Refuses, before any time is spent, a run that will end where there is no reference.
  subroutine require_reference(problem, schedule, step_limited)
    type(problem_t), intent(in) :: problem
    type(schedule_t), intent(in) :: schedule
    logical, intent(in) :: step_limited
    type(grid) :: coarse
    character(:), allocatable :: needs

    if (problem%kind == blast) return
    needs = "--verify of " // trim(problem_names(problem%kind)) // " needs "
    if (step_limited .or. abs(schedule%end_time - problem%end_time) > 0) then
      call fail(needs // "the whole run to time " // text(problem%end_time, 1) &
        // ", without --steps")
    end if
    associate (cells => problem%cells(:dimensions(problem%cells)))
      select case (problem%kind)
      case (alfven)
        if (any(cells < 16 .or. mod(cells, 2) /= 0)) then
          call fail(needs // "an even number of cells, 16 or more, along each axis")
        end if
        coarse = halved_mesh(problem)
      case (brio_wu)
        if (cells(1) < 800) call fail(needs // "800 or more cells along x")
      case default
        if (any(cells(:2) < 128)) call fail(needs // "128 or more cells along x and y")
      end select
    end associate
  end subroutine require_reference

  type(grid) function halved_mesh(problem) result(mesh)
    type(problem_t), intent(in) :: problem
    character(:), allocatable :: error

    call mesh%create(problem%cells(:dimensions(problem%cells))/2, error, problem%periodic)
    if (allocated(error)) error = "--verify also runs a coarser mesh, but " // error
    call fail_on(error)
  end function halved_mesh

  !> Call this last: it may use `simulation` for another run.
  subroutine verify_run(app, simulation, initial, final)
    type(application), intent(inout) :: app
    type(simulation_t), target, intent(inout) :: simulation
    type(summary_t), intent(in) :: initial, final

    call app%check("div B", final%divergence, 0.0_dp, rounding_level, absolute=.true.)
    if (all(simulation%problem%periodic)) then
      call app%check("the change of the conserved totals", conservation_error(initial, final), &
        0.0_dp, rounding_level, absolute=.true.)
    end if
    if (simulation%problem%kind == brio_wu) call check_plateaus(app, simulation)
    if (simulation%problem%kind == orszag_tang) call check_energies(app, simulation%problem, final)
    if (simulation%problem%kind == alfven) call check_order(app, simulation)
  end subroutine verify_run

  subroutine check_order(app, simulation)
    type(application), intent(inout) :: app
    type(simulation_t), target, intent(inout) :: simulation
    real(dp), parameter :: lowest_order = 1.8_dp
    type(grid) :: coarse
    real(dp) :: fine_error, order

    fine_error = wave_error(simulation)
    coarse = halved_mesh(simulation%problem)
    call simulation%create(new_problem(alfven, coarse%cells), coarse, &
      schedule_t(end_time=simulation%schedule%end_time, cfl=simulation%schedule%cfl), app%overlap)
    do while (.not. simulation%finished())
      call simulation%take_step()
    end do
    order = log(wave_error(simulation)/fine_error)/log(2.0_dp)
    call app%results%add("order", order, digits=3)
    call app%check_that("the order of convergence is " // text(order, 3) // ", expected at least " &
      // text(lowest_order, 2), order >= lowest_order)
  end subroutine check_order

  !> One point on each of the four plateaus between the waves, from a run with 4096 cells.
  subroutine check_plateaus(app, simulation)
    type(application), intent(inout) :: app
    type(simulation_t), intent(in) :: simulation
    real(dp), parameter :: x(4) = [-0.06_dp, 0.02_dp, 0.10_dp, 0.23_dp], tolerance = 0.02_dp
    character(*), parameter :: names(5) = [character(8) :: "density", "pressure", "vx", "vy", "By"]
    integer, parameter :: fields(5) = [density, pressure, velocity(1), velocity(2), magnetic(2)]
    real(dp), parameter :: plateaus(5, 4) = reshape([ &
      0.676_dp, 0.457_dp, 0.637_dp, -0.233_dp, 0.585_dp, &
      0.697_dp, 0.516_dp, 0.599_dp, -1.583_dp, -0.534_dp, &
      0.235_dp, 0.516_dp, 0.599_dp, -1.583_dp, -0.534_dp, &
      0.117_dp, 0.0876_dp, -0.240_dp, -0.167_dp, -0.902_dp], [5, 4])
    real(dp) :: w(field_count)
    integer :: point, f

    do point = 1, size(x)
      w = primitives_along_x(simulation, x(point))
      do f = 1, size(fields)
        call app%check(trim(names(f)) // " at x = " // text(x(point), 2), w(fields(f)), &
          plateaus(f, point), tolerance, absolute=.true.)
      end do
    end do
  end subroutine check_plateaus

  subroutine check_energies(app, problem, final)
    type(application), intent(inout) :: app
    type(problem_t), intent(in) :: problem
    type(summary_t), intent(in) :: final
    real(dp), parameter :: on_128(2) = [0.04475_dp, 0.06033_dp], &
      on_256(2) = [0.04549_dp, 0.06152_dp], tolerance = 0.05_dp
    real(dp) :: reference(2)

    reference = merge(on_256, on_128, all(problem%cells(:2) >= 192))
    call app%check("the kinetic energy", final%kinetic_energy, reference(1), tolerance)
    call app%check("the magnetic energy", final%magnetic_energy, reference(2), tolerance)
  end subroutine check_energies

end module mhd_verification
