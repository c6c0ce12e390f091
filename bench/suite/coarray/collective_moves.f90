!> The collective subroutines.
module collective_moves
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  private
  public :: total, maximum, minimum, user_total, broadcast

contains

  subroutine total(values)
    real(real64), contiguous, intent(inout) :: values(:)
    call co_sum(values)
  end subroutine total

  subroutine maximum(values)
    real(real64), contiguous, intent(inout) :: values(:)
    call co_max(values)
  end subroutine maximum

  subroutine minimum(values)
    real(real64), contiguous, intent(inout) :: values(:)
    call co_min(values)
  end subroutine minimum

  subroutine user_total(values)
    real(real64), contiguous, intent(inout) :: values(:)
    call co_reduce(values, plus)
  end subroutine user_total

  subroutine broadcast(values)
    real(real64), contiguous, intent(inout) :: values(:)
    call co_broadcast(values, 1)
  end subroutine broadcast

  pure real(real64) function plus(a, b)
    real(real64), intent(in) :: a, b
    plus = a + b
  end function plus

end module collective_moves
