!> The remap: second-order upwind transport back onto the fixed mesh, one axis at a time.
!>
!> One set of kernels serves both axes: (j + dj, k + dk) is the next point along the sweep, and
!> (j + dk, k + dj) the next across it. `along` and `across` are the volume fluxes in those
!> directions. Volumes and masses are in units of a cell's volume. The contract on boxes is that of
!> cloverleaf_lagrange.
module cloverleaf_remap
  use, intrinsic :: iso_fortran_env, only: real64
  use cloverleaf_box, only: box_t, lo
  implicit none (type, external)
  private
  public :: remap_sweep, cell_fluxes, remap_cells, node_masses, momentum_fluxes, remap_velocity

  real(real64), parameter :: half = 0.5_real64

  type, public :: sweep_t
    integer :: axis = 1, dj = 1, dk = 0
    !> 1 while the growth across the sweep is still to be undone, 0 in a step's second sweep.
    real(real64) :: pending = 1
  end type sweep_t

contains

  pure type(sweep_t) function remap_sweep(axis, first)
    integer, intent(in) :: axis
    logical, intent(in) :: first

    remap_sweep = sweep_t(axis, dj=2 - axis, dk=axis - 1, pending=merge(1, 0, first))
  end function remap_sweep

  !> The mass and the energy that cross each face.
  pure subroutine cell_fluxes(box, sweep, along, across, density, energy, mass_flux, energy_flux)
    type(box_t), intent(in) :: box
    type(sweep_t), intent(in) :: sweep
    real(real64), contiguous, intent(in) :: along(lo:, lo:), across(lo:, lo:)
    real(real64), contiguous, intent(in) :: density(lo:, lo:), energy(lo:, lo:)
    real(real64), contiguous, intent(inout) :: mass_flux(lo:, lo:), energy_flux(lo:, lo:)
    real(real64) :: flux, low_volume, high_volume, courant, donor, slope, face_density, mass_courant
    integer :: j, k

    associate (dj => sweep%dj, dk => sweep%dk, pending => sweep%pending)
      do k = box%first(2), box%last(2)
        do j = box%first(1), box%last(1)
          flux = along(j, k)
          low_volume = 1 + pending * (across(j - dj + dk, k - dk + dj) - across(j - dj, k - dk)) &
            + (flux - along(j - dj, k - dk))
          high_volume = 1 + pending * (across(j + dk, k + dj) - across(j, k)) &
            + (along(j + dj, k + dk) - flux)
          courant = abs(flux) / upwind(flux, low_volume, high_volume)

          donor = upwind(flux, density(j - dj, k - dk), density(j, k))
          slope = limited_slope(flux, courant, density(j - 2 * dj, k - 2 * dk), &
            density(j - dj, k - dk), density(j, k), density(j + dj, k + dk))
          face_density = donor + (1 - courant) * slope
          mass_flux(j, k) = flux * face_density
          mass_courant = courant * abs(face_density) / donor

          donor = upwind(flux, energy(j - dj, k - dk), energy(j, k))
          slope = limited_slope(flux, courant, energy(j - 2 * dj, k - 2 * dk), &
            energy(j - dj, k - dk), energy(j, k), energy(j + dj, k + dk))
          energy_flux(j, k) = flux * face_density * (donor + (1 - mass_courant) * slope)
        end do
      end do
    end associate
  end subroutine cell_fluxes

  pure subroutine remap_cells(box, sweep, along, across, mass_flux, energy_flux, density, energy)
    type(box_t), intent(in) :: box
    type(sweep_t), intent(in) :: sweep
    real(real64), contiguous, intent(in) :: along(lo:, lo:), across(lo:, lo:)
    real(real64), contiguous, intent(in) :: mass_flux(lo:, lo:), energy_flux(lo:, lo:)
    real(real64), contiguous, intent(inout) :: density(lo:, lo:), energy(lo:, lo:)
    real(real64) :: volume, old_mass, mass
    integer :: j, k

    associate (dj => sweep%dj, dk => sweep%dk, pending => sweep%pending)
      do k = box%first(2), box%last(2)
        do j = box%first(1), box%last(1)
          volume = 1 + pending * (across(j + dk, k + dj) - across(j, k))
          old_mass = density(j, k) * (volume + (along(j + dj, k + dk) - along(j, k)))
          mass = old_mass - (mass_flux(j + dj, k + dk) - mass_flux(j, k))
          energy(j, k) = (energy(j, k) * old_mass &
            - (energy_flux(j + dj, k + dk) - energy_flux(j, k))) / mass
          density(j, k) = mass / volume
        end do
      end do
    end associate
  end subroutine remap_cells

  !> Each node's mass after the sweep, and the mass that it gets from the node before.
  pure subroutine node_masses(box, sweep, across, density, mass_flux, node_mass, node_flux)
    type(box_t), intent(in) :: box
    type(sweep_t), intent(in) :: sweep
    real(real64), contiguous, intent(in) :: across(lo:, lo:), density(lo:, lo:), mass_flux(lo:, lo:)
    real(real64), contiguous, intent(inout) :: node_mass(lo:, lo:), node_flux(lo:, lo:)
    integer :: j, k

    do k = box%first(2), box%last(2)
      do j = box%first(1), box%last(1)
        node_mass(j, k) = ((mass(j - 1, k - 1) + mass(j, k - 1)) &
          + (mass(j - 1, k) + mass(j, k))) / 4
        node_flux(j, k) = ((mass_flux(j - 1, k - 1) + mass_flux(j, k - 1)) &
          + (mass_flux(j - 1, k) + mass_flux(j, k))) / 4
      end do
    end do

  contains

    pure real(real64) function mass(x, y)
      integer, value :: x, y

      mass = density(x, y) &
        * (1 + sweep%pending * (across(x + sweep%dk, y + sweep%dj) - across(x, y)))
    end function mass

  end subroutine node_masses

  !> The momentum that each node gets from the node before.
  pure subroutine momentum_fluxes(box, sweep, node_mass, node_flux, u, v, u_flux, v_flux)
    type(box_t), intent(in) :: box
    type(sweep_t), intent(in) :: sweep
    real(real64), contiguous, intent(in) :: node_mass(lo:, lo:), node_flux(lo:, lo:)
    real(real64), contiguous, intent(in) :: u(lo:, lo:), v(lo:, lo:)
    real(real64), contiguous, intent(inout) :: u_flux(lo:, lo:), v_flux(lo:, lo:)
    real(real64) :: flux, low_mass, high_mass, courant
    integer :: j, k

    associate (dj => sweep%dj, dk => sweep%dk)
      do k = box%first(2), box%last(2)
        do j = box%first(1), box%last(1)
          flux = node_flux(j, k)
          low_mass = node_mass(j - dj, k - dk) + (flux - node_flux(j - dj, k - dk))
          high_mass = node_mass(j, k) + (node_flux(j + dj, k + dk) - flux)
          courant = abs(flux) / upwind(flux, low_mass, high_mass)
          u_flux(j, k) = flux * (upwind(flux, u(j - dj, k - dk), u(j, k)) + (1 - courant) &
            * limited_slope(flux, courant, u(j - 2 * dj, k - 2 * dk), u(j - dj, k - dk), u(j, k), &
            u(j + dj, k + dk)))
          v_flux(j, k) = flux * (upwind(flux, v(j - dj, k - dk), v(j, k)) + (1 - courant) &
            * limited_slope(flux, courant, v(j - 2 * dj, k - 2 * dk), v(j - dj, k - dk), v(j, k), &
            v(j + dj, k + dk)))
        end do
      end do
    end associate
  end subroutine momentum_fluxes

  pure subroutine remap_velocity(box, sweep, node_mass, node_flux, u_flux, v_flux, u, v)
    type(box_t), intent(in) :: box
    type(sweep_t), intent(in) :: sweep
    real(real64), contiguous, intent(in) :: node_mass(lo:, lo:), node_flux(lo:, lo:)
    real(real64), contiguous, intent(in) :: u_flux(lo:, lo:), v_flux(lo:, lo:)
    real(real64), contiguous, intent(inout) :: u(lo:, lo:), v(lo:, lo:)
    real(real64) :: old_mass, per_mass
    integer :: j, k

    associate (dj => sweep%dj, dk => sweep%dk)
      do k = box%first(2), box%last(2)
        do j = box%first(1), box%last(1)
          old_mass = node_mass(j, k) + (node_flux(j + dj, k + dk) - node_flux(j, k))
          per_mass = 1 / node_mass(j, k)
          u(j, k) = (u(j, k) * old_mass - (u_flux(j + dj, k + dk) - u_flux(j, k))) * per_mass
          v(j, k) = (v(j, k) * old_mass - (v_flux(j + dj, k + dk) - v_flux(j, k))) * per_mass
        end do
      end do
    end associate
  end subroutine remap_velocity

  !> The value on the side that the flux comes from. The arithmetic is exact, and unlike MERGE
  !> leaves GCC no branch to trip over.
  pure real(real64) function upwind(flux, low, high)
    real(real64), value :: flux, low, high

    upwind = (half + sign(half, flux)) * low + (half - sign(half, flux)) * high
  end function upwind

  !> Van Leer's limited change from the donor towards the boundary between `low` and `high`.
  !> It is zero at an extremum.
  pure real(real64) function limited_slope(flux, courant, lower, low, high, higher) result(slope)
    real(real64), value :: flux, courant, lower, low, high, higher
    real(real64), parameter :: sixth = 1 / 6.0_real64
    real(real64) :: behind, ahead

    behind = upwind(flux, low - lower, higher - high)
    ahead = high - low
    slope = min(abs(behind), abs(ahead), &
      ((1 + courant) * abs(behind) + (2 - courant) * abs(ahead)) * sixth)
    slope = sign(1.0_real64, flux) * (sign(half, behind) + sign(half, ahead)) * slope
  end function limited_slope

end module cloverleaf_remap
