!> The Lagrangian half of a step: the mesh moves with the gas.
!>
!> Each kernel writes only inside its box and never reads a neighbour's value of a field that it
!> writes, so boxes may be done in any order and by several threads. The loops have no branches,
!> so that they vectorize.
module cloverleaf_lagrange
  use, intrinsic :: iso_fortran_env, only: real64
  use cloverleaf_box, only: box_t, lo
  implicit none (type, external)
  private
  public :: ideal_gas, artificial_viscosity, stability_rates, predict_pressure, accelerate
  public :: volume_fluxes, correct

  real(real64), parameter, public :: gamma = 1.4_real64
  real(real64), parameter :: tiny_gradient = 1.0e-16_real64
  !> Fractions of a cell that sound and the gas may cross in a step, and that it may shrink by.
  real(real64), parameter :: sound_safety = 0.7_real64, speed_safety = 0.5_real64
  real(real64), parameter :: shrink_safety = 0.7_real64

contains

  pure subroutine ideal_gas(box, density, energy, pressure)
    type(box_t), intent(in) :: box
    real(real64), contiguous, intent(in) :: density(lo:, lo:), energy(lo:, lo:)
    real(real64), contiguous, intent(inout) :: pressure(lo:, lo:)
    integer :: j, k

    do k = box%first(2), box%last(2)
      do j = box%first(1), box%last(1)
        pressure(j, k) = (gamma - 1) * density(j, k) * energy(j, k)
      end do
    end do
  end subroutine ideal_gas

  !> A pressure that spreads shocks, from the compression along the pressure gradient.
  pure subroutine artificial_viscosity(box, spacing, density, pressure, u, v, viscosity)
    type(box_t), intent(in) :: box
    real(real64), intent(in) :: spacing(2)
    real(real64), contiguous, intent(in) :: density(lo:, lo:), pressure(lo:, lo:)
    real(real64), contiguous, intent(in) :: u(lo:, lo:), v(lo:, lo:)
    real(real64), contiguous, intent(inout) :: viscosity(lo:, lo:)
    real(real64) :: per_x, per_y, du, dv, shear, px, py, strain, length_squared, q
    integer :: j, k

    per_x = 1 / spacing(1)
    per_y = 1 / spacing(2)
    do k = box%first(2), box%last(2)
      do j = box%first(1), box%last(1)
        du = rise(u(j, k), u(j, k + 1), u(j + 1, k), u(j + 1, k + 1))
        dv = rise(v(j, k), v(j + 1, k), v(j, k + 1), v(j + 1, k + 1))
        shear = rise(u(j, k), u(j + 1, k), u(j, k + 1), u(j + 1, k + 1)) * per_y &
          + rise(v(j, k), v(j, k + 1), v(j + 1, k), v(j + 1, k + 1)) * per_x
        px = (pressure(j + 1, k) - pressure(j - 1, k)) * (per_x / 2)
        py = (pressure(j, k + 1) - pressure(j, k - 1)) * (per_y / 2)
        strain = (px**2 * du * per_x + py**2 * dv * per_y + shear * px * py) &
          / max(px**2 + py**2, tiny_gradient)
        px = max(abs(px), tiny_gradient)
        py = max(abs(py), tiny_gradient)
        length_squared = (px**2 + py**2) / max(px * per_x, py * per_y)**2
        q = 2 * density(j, k) * length_squared * min(strain, 0.0_real64)**2
        ! Products, not the true divergence: CloverLeaf's results depend on it.
        viscosity(j, k) = q * merge(1, 0, spacing(1) * du + spacing(2) * dv < 0)
      end do
    end do
  end subroutine artificial_viscosity

  !> Raises rates(k) to 1/dt^2 for the longest stable step dt of row k.
  pure subroutine stability_rates(box, spacing, density, pressure, viscosity, u, v, rates)
    type(box_t), intent(in) :: box
    real(real64), intent(in) :: spacing(2)
    real(real64), contiguous, intent(in) :: density(lo:, lo:), pressure(lo:, lo:)
    real(real64), contiguous, intent(in) :: viscosity(lo:, lo:), u(lo:, lo:), v(lo:, lo:)
    real(real64), intent(inout) :: rates(:)
    real(real64) :: per_x, per_y, per_sound, left, right, bottom, top, sound, speed, shrink, rate
    integer :: j, k

    per_x = 0.5_real64 / spacing(1)
    per_y = 0.5_real64 / spacing(2)
    per_sound = 1 / (sound_safety * minval(spacing))**2
    do k = box%first(2), box%last(2)
      rate = rates(k)
      do j = box%first(1), box%last(1)
        left = (u(j, k) + u(j, k + 1)) * per_x
        right = (u(j + 1, k) + u(j + 1, k + 1)) * per_x
        bottom = (v(j, k) + v(j + 1, k)) * per_y
        top = (v(j, k + 1) + v(j + 1, k + 1)) * per_y
        sound = per_sound * (gamma * pressure(j, k) + 2 * viscosity(j, k)) / density(j, k)
        speed = max(abs(left), abs(right), abs(bottom), abs(top)) * (1 / speed_safety)
        shrink = (left - right + bottom - top) * (1 / shrink_safety)
        rate = max(rate, max(sound, max(speed, shrink)**2))
      end do
      rates(k) = rate
    end do
  end subroutine stability_rates

  !> Replaces the pressure by its value half a step later.
  pure subroutine predict_pressure(box, spacing, dt, density, energy, viscosity, u, v, pressure)
    type(box_t), intent(in) :: box
    real(real64), intent(in) :: spacing(2), dt
    real(real64), contiguous, intent(in) :: density(lo:, lo:), energy(lo:, lo:)
    real(real64), contiguous, intent(in) :: viscosity(lo:, lo:), u(lo:, lo:), v(lo:, lo:)
    real(real64), contiguous, intent(inout) :: pressure(lo:, lo:)
    real(real64) :: per_x, per_y, growth, work
    integer :: j, k

    per_x = dt / (2 * spacing(1))
    per_y = dt / (2 * spacing(2))
    do k = box%first(2), box%last(2)
      do j = box%first(1), box%last(1)
        growth = rise(u(j, k), u(j, k + 1), u(j + 1, k), u(j + 1, k + 1)) * per_x &
          + rise(v(j, k), v(j + 1, k), v(j, k + 1), v(j + 1, k + 1)) * per_y
        work = (pressure(j, k) + viscosity(j, k)) * growth
        pressure(j, k) = (gamma - 1) * (density(j, k) * energy(j, k) - work) / (1 + growth)
      end do
    end do
  end subroutine predict_pressure

  !> Advances the nodes' velocity, and gives its mean over the step.
  pure subroutine accelerate(box, spacing, dt, density, pressure, viscosity, u, v, mean_u, mean_v)
    type(box_t), intent(in) :: box
    real(real64), intent(in) :: spacing(2), dt
    real(real64), contiguous, intent(in) :: density(lo:, lo:), pressure(lo:, lo:)
    real(real64), contiguous, intent(in) :: viscosity(lo:, lo:)
    real(real64), contiguous, intent(inout) :: u(lo:, lo:), v(lo:, lo:)
    real(real64), contiguous, intent(inout) :: mean_u(lo:, lo:), mean_v(lo:, lo:)
    real(real64) :: per_x, per_y, per_density, sw, se, nw, ne, du, dv
    integer :: j, k

    per_x = dt / spacing(1)
    per_y = dt / spacing(2)
    do k = box%first(2), box%last(2)
      do j = box%first(1), box%last(1)
        per_density = 4 / ((density(j - 1, k - 1) + density(j, k - 1)) &
          + (density(j - 1, k) + density(j, k)))
        sw = pressure(j - 1, k - 1) + viscosity(j - 1, k - 1)
        se = pressure(j, k - 1) + viscosity(j, k - 1)
        nw = pressure(j - 1, k) + viscosity(j - 1, k)
        ne = pressure(j, k) + viscosity(j, k)
        du = -rise(sw, nw, se, ne) * per_x * per_density
        dv = -rise(sw, se, nw, ne) * per_y * per_density
        mean_u(j, k) = u(j, k) + du / 2
        mean_v(j, k) = v(j, k) + dv / 2
        u(j, k) = u(j, k) + du
        v(j, k) = v(j, k) + dv
      end do
    end do
  end subroutine accelerate

  !> The volume that the faces normal to `axis` sweep in a step, in units of a cell's volume.
  pure subroutine volume_fluxes(box, axis, spacing, dt, mean_velocity, flux)
    type(box_t), intent(in) :: box
    integer, intent(in) :: axis
    real(real64), intent(in) :: spacing(2), dt
    real(real64), contiguous, intent(in) :: mean_velocity(lo:, lo:)
    real(real64), contiguous, intent(inout) :: flux(lo:, lo:)
    real(real64) :: factor
    integer :: j, k

    factor = dt / (2 * spacing(axis))
    do k = box%first(2), box%last(2)
      do j = box%first(1), box%last(1)
        flux(j, k) = factor * (mean_velocity(j, k) + mean_velocity(j + axis - 1, k + 2 - axis))
      end do
    end do
  end subroutine volume_fluxes

  !> The cells' energy and density after the whole step's expansion.
  pure subroutine correct(box, pressure, viscosity, flux_x, flux_y, density, energy)
    type(box_t), intent(in) :: box
    real(real64), contiguous, intent(in) :: pressure(lo:, lo:), viscosity(lo:, lo:)
    real(real64), contiguous, intent(in) :: flux_x(lo:, lo:), flux_y(lo:, lo:)
    real(real64), contiguous, intent(inout) :: density(lo:, lo:), energy(lo:, lo:)
    real(real64) :: growth
    integer :: j, k

    do k = box%first(2), box%last(2)
      do j = box%first(1), box%last(1)
        growth = (flux_x(j + 1, k) - flux_x(j, k)) + (flux_y(j, k + 1) - flux_y(j, k))
        energy(j, k) = energy(j, k) - (pressure(j, k) + viscosity(j, k)) * growth / density(j, k)
        density(j, k) = density(j, k) / (1 + growth)
      end do
    end do
  end subroutine correct

  !> The mean of two values on the high side, less the mean of two on the low side.
  pure real(real64) function rise(low_a, low_b, high_a, high_b)
    real(real64), value :: low_a, low_b, high_a, high_b

    rise = ((high_a + high_b) - (low_a + low_b)) / 2
  end function rise

end module cloverleaf_lagrange
