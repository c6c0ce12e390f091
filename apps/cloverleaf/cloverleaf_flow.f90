!> The gas on this image's block: its storage, its initial state and its totals.
module cloverleaf_flow
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: field_set, global_sum, grid, vtk_snapshot
  use app_memory, only: require_memory
  use cloverleaf_box, only: box_t, ghosts, lo
  use cloverleaf_fields, only: density, energy, field_count, pressure, staggered, velocity, &
    viscosity
  use cloverleaf_lagrange, only: gamma, ideal_gas
  use cloverleaf_problem, only: circle, point, problem_t, rectangle, state_t
  use cloverleaf_remap, only: sweep_t
  implicit none (type, external)
  private
  public :: create_flow, summarize, take_snapshot

  integer, parameter :: work_arrays = 4
  !> What take_snapshot holds at its peak, in fields.
  integer, parameter :: snapshot_arrays = 8

  !> Declare it with TARGET.
  type, public :: flow_t
    type(field_set) :: fields
    !> Scratch with the bounds of the fields, never exchanged.
    real(real64), allocatable :: work(:, :, :)
    !> 1/dt^2 for the longest stable step of each row.
    real(real64), allocatable :: rates(:)
    type(box_t) :: cells
    real(real64) :: spacing(2), time = 0, dt
    integer :: step = 0
    type(sweep_t) :: sweep
  end type flow_t

  type, public :: summary_t
    real(real64) :: volume, mass, pressure, internal_energy, kinetic_energy
  end type summary_t

contains

  !> Collective.
  subroutine create_flow(flow, problem, mesh, with_snapshots)
    type(flow_t), target, intent(inout) :: flow
    type(problem_t), intent(in) :: problem
    type(grid), intent(in) :: mesh
    logical, intent(in) :: with_snapshots
    integer :: largest(3), s

    largest = mesh%largest_block()
    call require_memory(8 * product(largest(:2) + (2.0_real64 * ghosts + 1)) &
      * (field_count + work_arrays + merge(snapshot_arrays, 0, with_snapshots)))
    call flow%fields%create(mesh, field_count, ghosts, staggered)
    allocate (flow%work(lo:flow%fields%upper(1), lo:flow%fields%upper(2), work_arrays), &
      flow%rates(mesh%n(2)), source=0.0_real64)
    flow%cells = box_t([1, 1], mesh%n(:2))
    flow%spacing = problem%cell_size()
    flow%dt = problem%initial_timestep
    associate (f => flow%fields%values)
      do s = 1, size(problem%states)
        call fill(problem%states(s), problem, mesh, f(:, :, 1, :))
      end do
      call ideal_gas(flow%cells, f(:, :, 1, density), f(:, :, 1, energy), f(:, :, 1, pressure))
    end associate
  end subroutine create_flow

  !> The ring of cells around the block counts too, since it shares nodes with the block.
  pure subroutine fill(state, problem, mesh, f)
    type(state_t), intent(in) :: state
    type(problem_t), intent(in) :: problem
    type(grid), intent(in) :: mesh
    real(real64), intent(inout) :: f(lo:, lo:, :)
    real(real64) :: spacing(2)
    integer :: j, k, cell(2)

    spacing = problem%cell_size()
    do k = 0, mesh%n(2) + 1
      do j = 0, mesh%n(1) + 1
        cell = mesh%offset(:2) + [j, k]
        if (.not. covers(state, problem%low + spacing * (cell - 1), problem%low + spacing * cell, &
          spacing / 100)) cycle
        f(j, k, density) = state%density
        f(j, k, energy) = state%energy
        f(j:j + 1, k:k + 1, velocity(1)) = state%velocity(1)
        f(j:j + 1, k:k + 1, velocity(2)) = state%velocity(2)
      end do
    end do
  end subroutine fill

  !> Whether a state selects the cell from `low` to `high`. CloverLeaf moves a state's bounds
  !> inwards by `inset`, so that rounding cannot add a layer of cells. That also moves circles and
  !> points.
  pure logical function covers(state, low, high, inset)
    type(state_t), intent(in) :: state
    real(real64), intent(in) :: low(2), high(2), inset(2)

    select case (state%geometry)
    case (rectangle)
      covers = all(high >= state%low + inset .and. low < state%high - inset)
    case (circle)
      covers = sqrt(sum(((low + high) / 2 - (state%low + inset))**2)) <= state%radius
    case (point)
      covers = all(abs(low - (state%low + inset)) <= 0)
    case default
      covers = .true.
    end select
  end function covers

  !> Collective. Totals over the whole mesh; the pressure is a mean.
  type(summary_t) function summarize(flow) result(summary)
    type(flow_t), intent(in) :: flow
    real(real64) :: totals(3), volume

    associate (f => flow%fields%values)
      totals = block_totals(flow%cells, f(:, :, 1, density), f(:, :, 1, energy), &
        f(:, :, 1, velocity(1)), f(:, :, 1, velocity(2))) * product(flow%spacing)
    end associate
    call global_sum(totals)
    volume = product(flow%spacing * flow%fields%mesh%cells(:2))
    summary = summary_t(volume, mass=totals(1), pressure=(gamma - 1) * totals(2) / volume, &
      internal_energy=totals(2), kinetic_energy=totals(3))
  end function summarize

  !> Mass, internal and kinetic energy per unit of cell volume. Adding by rows limits rounding.
  function block_totals(cells, rho, e, u, v) result(totals)
    type(box_t), intent(in) :: cells
    real(real64), contiguous, intent(in) :: rho(lo:, lo:), e(lo:, lo:), u(lo:, lo:), v(lo:, lo:)
    real(real64) :: totals(3), mass, internal, kinetic
    integer :: j, k

    totals = 0
    do k = 1, cells%last(2)
      mass = 0
      internal = 0
      kinetic = 0
      !$omp simd reduction(+:mass, internal, kinetic)
      do j = 1, cells%last(1)
        mass = mass + rho(j, k)
        internal = internal + rho(j, k) * e(j, k)
        kinetic = kinetic + rho(j, k) * (u(j, k)**2 + u(j + 1, k)**2 + u(j, k + 1)**2 &
          + u(j + 1, k + 1)**2 + v(j, k)**2 + v(j + 1, k)**2 + v(j, k + 1)**2 + v(j + 1, k + 1)**2)
      end do
      totals = totals + [mass, internal, kinetic / 8]
    end do
  end function block_totals

  subroutine take_snapshot(flow, origin, snapshot)
    type(flow_t), intent(in) :: flow
    real(real64), intent(in) :: origin(2)
    type(vtk_snapshot), intent(out) :: snapshot

    call snapshot%create(flow%fields%mesh, flow%spacing, origin, flow%time)
    associate (f => flow%fields%values, nx => flow%cells%last(1), ny => flow%cells%last(2))
      call snapshot%add_scalar("density", f(1:nx, 1:ny, :, density))
      call snapshot%add_scalar("energy", f(1:nx, 1:ny, :, energy))
      call snapshot%add_scalar("pressure", f(1:nx, 1:ny, :, pressure))
      call snapshot%add_scalar("viscosity", f(1:nx, 1:ny, :, viscosity))
      call snapshot%add_vector("velocity", f(1:nx + 1, 1:ny + 1, :, velocity(1):velocity(2)))
    end associate
  end subroutine take_snapshot

end module cloverleaf_flow
