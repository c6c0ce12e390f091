!> MPI's collectives.
module collective_moves
  use, intrinsic :: iso_fortran_env, only: real64
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  use mpi_f08, only: mpi_allreduce, mpi_bcast, mpi_comm_world, mpi_datatype, mpi_in_place, &
                     mpi_max, mpi_min, mpi_op, mpi_op_create, mpi_real8, mpi_sum
  implicit none (type, external)
  private
  public :: total, maximum, minimum, user_total, broadcast

contains

  subroutine total(values)
    real(real64), contiguous, intent(inout) :: values(:)
    call reduce(values, mpi_sum)
  end subroutine total

  subroutine maximum(values)
    real(real64), contiguous, intent(inout) :: values(:)
    call reduce(values, mpi_max)
  end subroutine maximum

  subroutine minimum(values)
    real(real64), contiguous, intent(inout) :: values(:)
    call reduce(values, mpi_min)
  end subroutine minimum

  subroutine user_total(values)
    real(real64), contiguous, intent(inout) :: values(:)
    type(mpi_op), allocatable, save :: operation
    if (.not. allocated(operation)) then
      allocate (operation)
      call mpi_op_create(plus, .true., operation)
    end if
    call reduce(values, operation)
  end subroutine user_total

  subroutine broadcast(values)
    real(real64), contiguous, intent(inout) :: values(:)
    call mpi_bcast(values, size(values), mpi_real8, 0, mpi_comm_world)
  end subroutine broadcast

  subroutine reduce(values, operation)
    real(real64), contiguous, intent(inout) :: values(:)
    type(mpi_op), intent(in) :: operation
    call mpi_allreduce(mpi_in_place, values, size(values), mpi_real8, operation, mpi_comm_world)
  end subroutine reduce

  ! MPI's interface for this procedure has no intents.
  subroutine plus(from, to, length, datatype)
    type(c_ptr), value :: from, to
    ! allow(missing-intent)
    integer :: length
    ! allow(missing-intent)
    type(mpi_datatype) :: datatype
    real(real64), pointer, contiguous :: a(:), b(:)
    integer :: i
    call c_f_pointer(from, a, [length])
    call c_f_pointer(to, b, [length])
    do i = 1, length
      b(i) = a(i) + b(i)
    end do
  end subroutine plus

end module collective_moves
