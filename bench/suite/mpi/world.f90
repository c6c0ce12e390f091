!> The ranks, numbered from 1 like images, and their synchronization.
module world
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi_f08, only: mpi_allreduce, mpi_barrier, mpi_comm_rank, mpi_comm_size, mpi_comm_world, &
                     mpi_finalize, mpi_init, mpi_integer, mpi_irecv, mpi_isend, mpi_max, &
                     mpi_real8, mpi_request, mpi_statuses_ignore, mpi_waitall
  implicit none (type, external)
  private
  public :: start_world, stop_world, barrier, meet, largest

  integer, public, protected :: me, images

contains

  subroutine start_world()
    call mpi_init()
    call mpi_comm_rank(mpi_comm_world, me)
    call mpi_comm_size(mpi_comm_world, images)
    me = me + 1
  end subroutine start_world

  subroutine stop_world()
    call mpi_finalize()
  end subroutine stop_world

  subroutine barrier()
    call mpi_barrier(mpi_comm_world)
  end subroutine barrier

  subroutine meet(others)
    integer, contiguous, intent(in) :: others(:)
    type(mpi_request) :: requests(24)
    integer :: i, nothing
    do i = 1, size(others)
      call mpi_irecv(nothing, 0, mpi_integer, others(i) - 1, 0, mpi_comm_world, requests(2*i - 1))
      call mpi_isend(me, 0, mpi_integer, others(i) - 1, 0, mpi_comm_world, requests(2*i))
    end do
    call mpi_waitall(2*size(others), requests, mpi_statuses_ignore)
  end subroutine meet

  real(real64) function largest(value)
    real(real64), intent(in) :: value
    call mpi_allreduce(value, largest, 1, mpi_real8, mpi_max, mpi_comm_world)
  end function largest

end module world
