!> Reductions over all images, in place, by the strategy's own library.
module cafetto_grid_reductions
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid_mpi, only: grid_mpi_reduce
  use cafetto_grid_shmem, only: grid_shmem_reduce
  use cafetto_grid_strategy, only: uses_mpi, uses_shmem
  use cafetto_grid_timers, only: communication_timer
  implicit none (type, external)
  private
  public :: global_sum, global_min, global_max

  integer, parameter :: add = 1, minimum = 2, maximum = 3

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
    if (size(values) == 0) return
    call c_f_pointer(c_loc(values), flat, [size(values)])
    call communication_timer%start()
    if (uses_mpi()) then
      call grid_mpi_reduce(flat, size(flat), operation)
    else if (uses_shmem()) then
      call grid_shmem_reduce(flat, size(flat), operation)
    else if (operation == add) then
      call co_sum(flat)
    else if (operation == minimum) then
      call co_min(flat)
    else
      call co_max(flat)
    end if
    call communication_timer%stop()
  end subroutine reduce_any_rank

end module cafetto_grid_reductions
