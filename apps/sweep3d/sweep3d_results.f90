!> What a run reports: its iterations, the particle balance and the fields.
module sweep3d_results
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid, only: global_max, global_sum, vtk_snapshot
  use app_failure, only: say
  use app_text, only: text
  use sweep3d_domain, only: domain_t
  use sweep3d_problem, only: scattering, total_cross_section
  implicit none (type, external)
  private
  public :: particle_balance, cell_imbalance, print_flux, take_snapshot

  !> What take_snapshot holds at its peak, in values per cell.
  integer, parameter, public :: snapshot_arrays = 7

  type, public :: iteration_t
    real(real64) :: error = 0
    integer(int64) :: fixups = 0
  end type iteration_t

  type, public :: balance_t
    real(real64) :: source, absorption
    !> (side, axis): the net current towards higher indices.
    real(real64) :: leakage(2, 3)
  end type balance_t

contains

  !> Collective.
  type(balance_t) function particle_balance(domain) result(balance)
    type(domain_t), intent(in) :: domain
    integer :: axis, bounds(2), k

    balance%source = product(domain%problem%spacing)
    do axis = 1, 3
      bounds = domain%problem%source_cells(axis)
      balance%source = balance%source * (bounds(2) - bounds(1) + 1)
    end do
    balance%absorption = (total_cross_section - scattering(0)) * product(domain%problem%spacing) &
      * sum([(sum(domain%flux(:, 1, :, k)), k = 1, domain%mesh%n(3))])
    balance%leakage = domain%leakage
    call global_sum(balance%absorption)
    call global_sum(balance%leakage)
  end function particle_balance

  !> Collective, and only with face currents. The most by which any cell's collisions and net
  !> outflow differ from its source. The scheme conserves particles, so this is rounding.
  real(real64) function cell_imbalance(domain) result(worst)
    type(domain_t), intent(in) :: domain
    real(real64) :: weights
    integer :: j, k

    weights = 8 * sum(domain%directions%weight)
    worst = 0
    associate (n => domain%mesh%n, spacing => domain%problem%spacing)
      do k = 1, n(3)
        do j = 1, n(2)
          worst = max(worst, maxval(abs(total_cross_section * domain%flux(:, 1, j, k) &
            + (domain%current_i(1:, j, k) - domain%current_i(:n(1) - 1, j, k)) / spacing(1) &
            + (domain%current_j(:, j, k) - domain%current_j(:, j - 1, k)) / spacing(2) &
            + (domain%current_k(:, j, k) - domain%current_k(:, j, k - 1)) / spacing(3) &
            - weights * domain%source(:, 1, j, k))))
        end do
      end do
    end associate
    call global_max(worst)
  end function cell_imbalance

  !> Collective. The scalar flux in the middle k plane, a line for each j.
  subroutine print_flux(domain)
    type(domain_t), intent(in) :: domain
    real(real64), allocatable :: plane(:, :)
    character(:), allocatable :: line
    integer :: j, k

    k = (domain%mesh%cells(3) + 1) / 2
    associate (cells => domain%mesh%cells, n => domain%mesh%n, offset => domain%mesh%offset)
      allocate (plane(cells(1), cells(2)), source=0.0_real64)
      plane(offset(1) + 1:offset(1) + n(1), offset(2) + 1:offset(2) + n(2)) = &
        domain%flux(:, 1, :, k)
    end associate
    call global_sum(plane)
    call say("scalar flux at k = " // text(k) // ", by j and along i:")
    allocate (character(8 + 20 * size(plane, 1)) :: line)
    do j = 1, size(plane, 2)
      write (line, "(i8, *(es20.11e3))") j, plane(:, j)
      call say(line)
    end do
  end subroutine print_flux

  subroutine take_snapshot(domain, snapshot)
    type(domain_t), intent(in) :: domain
    type(vtk_snapshot), intent(out) :: snapshot

    call snapshot%create(domain%mesh, domain%problem%spacing)
    call snapshot%add_scalar("scalar_flux", domain%flux(:, 1, :, :))
    if (domain%problem%scattering_order == 0) return
    call snapshot%add_vector("current", &
      reshape(domain%flux(:, 2:, :, :), [domain%mesh%n, 3], order=[1, 4, 2, 3]))
  end subroutine take_snapshot

end module sweep3d_results
