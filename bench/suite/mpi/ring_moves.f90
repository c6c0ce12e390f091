!> A ring shift by non-blocking messages, which need no barrier. Push and pull are the same.
module ring_moves
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi_f08, only: mpi_comm_world, mpi_irecv, mpi_isend, mpi_real8, mpi_request, &
                     mpi_statuses_ignore, mpi_waitall
  implicit none (type, external)
  private
  public :: open_ring, start_shift, finish_shift, close_ring

  real(real64), allocatable, asynchronous, public :: outbox(:, :), inbox(:, :)
  type(mpi_request) :: requests(2)
  integer :: previous, next

contains

  subroutine open_ring(length, slots, from, to, by_pulling)
    integer, intent(in) :: length, slots, from, to
    logical, intent(in) :: by_pulling
    previous = from
    next = to
    allocate (outbox(length, slots), inbox(length, slots))
  end subroutine open_ring

  subroutine start_shift(slot, transfers)
    integer, intent(in) :: slot
    logical, intent(in) :: transfers
    if (.not. transfers) return
    call mpi_irecv(inbox(:, slot), size(inbox, 1), mpi_real8, previous - 1, 0, mpi_comm_world, &
                   requests(1))
    call mpi_isend(outbox(:, slot), size(outbox, 1), mpi_real8, next - 1, 0, mpi_comm_world, &
                   requests(2))
  end subroutine start_shift

  subroutine finish_shift(transfers)
    logical, intent(in) :: transfers
    if (transfers) call mpi_waitall(2, requests, mpi_statuses_ignore)
  end subroutine finish_shift

  subroutine close_ring()
    deallocate (outbox, inbox)
  end subroutine close_ring

end module ring_moves
