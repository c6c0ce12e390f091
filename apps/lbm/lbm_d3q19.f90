!> The lattice: 19 velocities in three dimensions.
module lbm_d3q19
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  private
  public :: equilibrium

  integer, parameter, public :: directions = 19

  !> Sorted by z, then y, then x. So q and 20 - q are opposite, and the five populations that cross
  !> a z face are consecutive.
  integer, parameter, public :: velocities(3, directions) = reshape([ &
    0, -1, -1,   -1, 0, -1,    0, 0, -1,   1, 0, -1,   0, 1, -1, &
    -1, -1, 0,    0, -1, 0,    1, -1, 0, &
    -1, 0, 0,     0, 0, 0,     1, 0, 0, &
    -1, 1, 0,     0, 1, 0,     1, 1, 0, &
    0, -1, 1,    -1, 0, 1,     0, 0, 1,    1, 0, 1,    0, 1, 1], [3, directions])

  real(real64), parameter, public :: at_rest = 1 / 3.0_real64, along_axis = 1 / 18.0_real64, &
                                     diagonal = 1 / 36.0_real64
  real(real64), parameter :: by_length(0:2) = [at_rest, along_axis, diagonal]
  real(real64), parameter, public :: weights(directions) = by_length(sum(abs(velocities), dim=1))

contains

  pure function equilibrium(density, u) result(f)
    real(real64), intent(in) :: density, u(3)
    real(real64) :: f(directions), along(directions)
    along = u(1) * velocities(1, :) + u(2) * velocities(2, :) + u(3) * velocities(3, :)
    f = weights * density * (1 + 3 * along + 4.5_real64 * along**2 - 1.5_real64 * sum(u**2))
  end function equilibrium

end module lbm_d3q19
