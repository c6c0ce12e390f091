!> A stream of blocking sends. To free a buffer is to post its receive.
module producer_moves
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi_f08, only: mpi_comm_world, mpi_irecv, mpi_real8, mpi_request, mpi_send, &
                     mpi_status_ignore, mpi_wait
  use world, only: images
  implicit none (type, external)
  private
  public :: open_stream, send_message, free_buffer, await_message, close_stream

  real(real64), allocatable, asynchronous, public :: store(:, :)
  type(mpi_request) :: receives(0:1)
  integer :: newest = 0, oldest = 0

contains

  subroutine open_stream(length, slots, by_notifying)
    integer, intent(in) :: length, slots
    logical, intent(in) :: by_notifying
    allocate (store(length, slots))
  end subroutine open_stream

  subroutine send_message(slot)
    integer, intent(in) :: slot
    call mpi_send(store(:, slot), size(store, 1), mpi_real8, images - 1, 0, mpi_comm_world)
  end subroutine send_message

  subroutine free_buffer(slot)
    integer, intent(in) :: slot
    call mpi_irecv(store(:, slot), size(store, 1), mpi_real8, 0, 0, mpi_comm_world, &
                   receives(newest))
    newest = 1 - newest
  end subroutine free_buffer

  subroutine await_message()
    call mpi_wait(receives(oldest), mpi_status_ignore)
    oldest = 1 - oldest
  end subroutine await_message

  subroutine close_stream()
    deallocate (store)
  end subroutine close_stream

end module producer_moves
