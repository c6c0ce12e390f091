!> The discrete directions of one octant, with the benchmark's eight-digit values.
module sweep3d_quadrature
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  private
  public :: octant_directions

  type, public :: direction_t
    !> The magnitudes of the cosines with i, j and k.
    real(real64) :: cosine(3)
    real(real64) :: weight
  end type direction_t

contains

  !> The S4 set for 3 angles, the S6 set for 6. The S6 weights sum to 0.99999999, not to 1: the
  !> published results depend on it.
  pure function octant_directions(angles) result(directions)
    integer, intent(in) :: angles
    type(direction_t) :: directions(angles)

    if (angles == 3) then
      associate (a => 0.30163878_real64, c => 0.90444905_real64, w => 1 / 24.0_real64)
        directions = [direction(a, c, w), direction(c, a, w), direction(a, a, w)]
      end associate
    else
      associate (a => 0.23009194_real64, b => 0.68813432_real64, c => 0.94557676_real64, &
        polar => 0.16944656_real64 / 8, middle => 0.16388677_real64 / 8)
        directions = [direction(a, c, polar), direction(c, a, polar), direction(a, a, polar), &
          direction(b, b, middle), direction(a, b, middle), direction(b, a, middle)]
      end associate
    end if
  end function octant_directions

  pure type(direction_t) function direction(mu, eta, weight)
    real(real64), intent(in) :: mu, eta, weight

    direction = direction_t([mu, eta, sqrt(1 - mu**2 - eta**2)], weight)
  end function direction

end module sweep3d_quadrature
