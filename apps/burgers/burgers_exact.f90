!> The Cole-Hopf solution of u_t + u u_x = u_xx on [0, 2 pi) with u = 10 sin x at t = 0.
module burgers_exact
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  private
  public :: exact_velocity

  real(real64), parameter, public :: amplitude = 10
  integer, parameter :: modes = 30  ! I_30(5) is below 1e-20.

contains

  !> u = -2 (ln phi)_x, where phi solves the heat equation and starts as exp(5 cos x).
  pure function exact_velocity(x, time) result(u)
    real(real64), intent(in) :: x(:), time
    real(real64) :: u(size(x)), weights(0:modes), phi, slope
    complex(real64) :: turn, wave
    integer :: i, n

    weights = [(bessel_i(n, amplitude / 2) * exp(-min(n**2 * time, 600.0_real64)), n = 0, modes)]
    do i = 1, size(x)
      turn = cmplx(cos(x(i)), sin(x(i)), real64)
      wave = 1
      phi = weights(0)
      slope = 0
      do n = 1, modes
        wave = wave * turn
        phi = phi + 2 * weights(n) * wave%re
        slope = slope - 2 * n * weights(n) * wave%im
      end do
      u(i) = -2 * slope / phi
    end do
  end function exact_velocity

  !> The modified Bessel function of the first kind, by its power series.
  pure real(real64) function bessel_i(order, x) result(total)
    integer, intent(in) :: order
    real(real64), intent(in) :: x
    real(real64) :: term
    integer :: k
    term = (x / 2)**order / gamma(order + 1.0_real64)
    total = term
    k = 0
    do while (term > epsilon(total) * total)
      k = k + 1
      term = term * (x / 2)**2 / (k * (k + order))
      total = total + term
    end do
  end function bessel_i

end module burgers_exact
