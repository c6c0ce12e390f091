!> One time step: the order of the stages, and the six halo exchanges between them.
module cloverleaf_step
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: global_max, halo_plan
  use app_failure, only: fail, status_mismatch
  use app_text, only: text
  use cloverleaf_box, only: band, box_t, ghosts, intersection, rim
  use cloverleaf_fields, only: density, energy, mass_flux, pressure, reflect, velocity, viscosity, &
    volume_flux
  use cloverleaf_flow, only: flow_t
  use cloverleaf_problem, only: problem_t
  use cloverleaf_remap, only: remap_sweep
  use cloverleaf_stages, only: acceleration_stage, apply_stage, cell_flux_stage, cell_remap_stage, &
    corrector_stage, momentum_flux_stage, node_mass_stage, predictor_stage, pressure_stage, &
    velocity_remap_stage, viscosity_stage, x_flux_stage, y_flux_stage
  implicit none (type, external)
  private
  public :: plan_halos, advance

  real(real64), parameter :: shortest_step = 1.0e-7_real64
  !> The unit of work for a thread, and few enough for a stage's second kernel to find in cache.
  integer, parameter :: band_rows = 8

  type :: halo_t
    type(halo_plan) :: plan
    integer, allocatable :: fields(:)
    integer :: depth
    logical :: overlap
  end type halo_t

  !> Named after what precedes them.
  type, public :: halos_t
    private
    type(halo_t) :: state, viscosity, predictor, corrector, cell_remap(2)
  end type halos_t

contains

  !> Collective. With `overlap`, each exchange runs beside the interior of the next stage.
  subroutine plan_halos(flow, overlap, halos)
    type(flow_t), target, intent(inout) :: flow
    logical, intent(in) :: overlap
    type(halos_t), intent(inout) :: halos
    integer :: axis

    call plan(halos%state, [density, energy, pressure, velocity], depth=1, alternating=.false.)
    call plan(halos%viscosity, [viscosity], depth=1, alternating=.true.)
    call plan(halos%predictor, [pressure], depth=1, alternating=.true.)
    call plan(halos%corrector, [density, energy, volume_flux], depth=2, alternating=.false.)
    do axis = 1, 2
      call plan(halos%cell_remap(axis), [density, energy, velocity, mass_flux(axis)], depth=2, &
        alternating=.false.)
    end do

  contains

    subroutine plan(halo, fields, depth, alternating)
      type(halo_t), intent(inout) :: halo
      integer, intent(in) :: fields(:), depth
      logical, intent(in) :: alternating

      halo%fields = fields
      halo%depth = depth
      halo%overlap = overlap
      call flow%fields%plan(halo%plan, depth=depth, components=fields, alternating=alternating)
    end subroutine plan

  end subroutine plan_halos

  !> Collective.
  subroutine advance(flow, halos, problem)
    type(flow_t), target, intent(inout) :: flow
    type(halos_t), intent(inout) :: halos
    type(problem_t), intent(in) :: problem
    integer :: n(2), first_axis

    n = flow%cells%last
    flow%step = flow%step + 1
    flow%rates = 0
    call run_with_halo(flow, halos%state, viscosity_stage, flow%cells)
    call choose_timestep(flow, problem)
    call run_with_halo(flow, halos%viscosity, predictor_stage, flow%cells)
    call run_with_halo(flow, halos%predictor, acceleration_stage, box_t([1, 1], n + 1))
    call run(flow, x_flux_stage, box_t([1, 1], n + [1, 0]))
    call run(flow, y_flux_stage, box_t([1, 1], n + [0, 1]))
    call run(flow, corrector_stage, flow%cells)

    first_axis = 2 - mod(flow%step, 2)
    call remap(flow, halos, first_axis, first=.true.)
    call remap(flow, halos, 3 - first_axis, first=.false.)
    call run(flow, pressure_stage, flow%cells)
    flow%time = flow%time + flow%dt
  end subroutine advance

  subroutine choose_timestep(flow, problem)
    type(flow_t), intent(inout) :: flow
    type(problem_t), intent(in) :: problem
    real(real64) :: rate

    rate = max(maxval(flow%rates), tiny(rate))
    call global_max(rate)
    flow%dt = min(1 / sqrt(rate), problem%timestep_rise * flow%dt, problem%max_timestep)
    if (flow%dt >= shortest_step) return
    call fail("the time step fell to " // text(flow%dt, 3) // " in step " // text(flow%step) &
      // ", below the limit of " // text(shortest_step, 2), status_mismatch)
  end subroutine choose_timestep

  subroutine remap(flow, halos, axis, first)
    type(flow_t), target, intent(inout) :: flow
    type(halos_t), intent(inout) :: halos
    integer, intent(in) :: axis
    logical, intent(in) :: first
    integer :: n(2), next(2)

    flow%sweep = remap_sweep(axis, first)
    n = flow%cells%last
    next = [flow%sweep%dj, flow%sweep%dk]
    if (first) then
      call run_with_halo(flow, halos%corrector, cell_flux_stage, box_t([1, 1], n + next))
    else
      call run(flow, cell_flux_stage, box_t([1, 1], n + next))
    end if
    call run(flow, cell_remap_stage, flow%cells)
    call run_with_halo(flow, halos%cell_remap(axis), node_mass_stage, &
      box_t(1 - next, n + 1 + 2 * next))
    call run(flow, momentum_flux_stage, box_t([1, 1], n + 1 + next))
    call run(flow, velocity_remap_stage, box_t([1, 1], n + 1))
  end subroutine remap

  !> Exchanges the halo and runs the stage, which must not write the halo's fields.
  subroutine run_with_halo(flow, halo, stage, box)
    type(flow_t), target, intent(inout) :: flow
    type(halo_t), intent(inout) :: halo
    integer, intent(in) :: stage
    type(box_t), intent(in) :: box
    type(box_t) :: interior, strips(4)
    integer :: i

    interior = box_t([1, 1], [0, 0])
    if (halo%overlap) then
      interior = intersection(box, box_t(flow%cells%first + ghosts, flow%cells%last - ghosts))
    end if
    call flow%fields%start(halo%plan)
    call run(flow, stage, interior)
    call flow%fields%finish(halo%plan)
    do i = 1, size(halo%fields)
      call reflect(flow%fields%mesh, halo%fields(i), halo%depth, &
        flow%fields%values(:, :, 1, halo%fields(i)))
    end do
    strips = rim(box, interior)
    do i = 1, size(strips)
      call run(flow, stage, strips(i))
    end do
  end subroutine run_with_halo

  subroutine run(flow, stage, box)
    type(flow_t), intent(inout) :: flow
    integer, intent(in) :: stage
    type(box_t), intent(in) :: box
    integer :: k

    !$omp parallel do schedule(static) if(box%last(2) - box%first(2) >= band_rows)
    do k = box%first(2), box%last(2), band_rows
      call apply_stage(flow, stage, band(box, k, band_rows))
    end do
  end subroutine run

end module cloverleaf_step
