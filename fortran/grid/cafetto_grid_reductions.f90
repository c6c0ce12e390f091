!> Reductions over all images, in place, by the strategy's own library.
module cafetto_grid_reductions
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid_strategy, only: strategy_in_force
  use cafetto_grid_strategy_base, only: add, halo_strategy, maximum, minimum
  use cafetto_grid_timers, only: communication_timer
  implicit none (type, external)
  private
  public :: global_sum, global_min, global_max

contains

  subroutine global_sum(values)
    real(real64), contiguous, intent(inout) :: values(..)
    call reduce_any_rank(values, add)
  end subroutine global_sum

  subroutine global_min(values)
    real(real64), contiguous, intent(inout) :: values(..)
    call reduce_any_rank(values, minimum)
  end subroutine global_min

  subroutine global_max(values)
    real(real64), contiguous, intent(inout) :: values(..)
    call reduce_any_rank(values, maximum)
  end subroutine global_max

  subroutine reduce_any_rank(values, operation)
    use, intrinsic :: iso_c_binding, only: c_f_pointer, c_loc
    real(real64), contiguous, target, intent(inout) :: values(..)
    integer, intent(in) :: operation
    real(real64), pointer, contiguous :: flat(:)
    class(halo_strategy), pointer :: strategy
    if (size(values) == 0) return
    call c_f_pointer(c_loc(values), flat, [size(values)])
    call communication_timer%start()
    strategy => strategy_in_force()
    call strategy%reduce(flat, operation)
    call communication_timer%stop()
  end subroutine reduce_any_rank

end module cafetto_grid_reductions
