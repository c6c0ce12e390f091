!> A ring shift between two SYNC ALLs.
module ring_moves
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  private
  public :: open_ring, start_shift, finish_shift, close_ring

  real(real64), allocatable, public :: outbox(:, :)[:], inbox(:, :)[:]
  integer :: previous, next
  logical :: pulls

contains

  subroutine open_ring(length, slots, from, to, by_pulling)
    integer, intent(in) :: length, slots, from, to
    logical, intent(in) :: by_pulling
    previous = from
    next = to
    pulls = by_pulling
    allocate (outbox(length, slots)[*], inbox(length, slots)[*])
  end subroutine open_ring

  subroutine start_shift(slot, transfers)
    integer, intent(in) :: slot
    logical, intent(in) :: transfers
    sync all
    if (transfers) call move(outbox, inbox, slot)
  end subroutine start_shift

  ! The coarrays are arguments, for OpenCoarrays: gfortran 15 and 16 fail on those of a module.
  subroutine move(outbox, inbox, slot)
    real(real64), allocatable, intent(inout) :: outbox(:, :)[:], inbox(:, :)[:]
    integer, intent(in) :: slot
    if (pulls) then
      inbox(:, slot) = outbox(:, slot)[previous]
    else
      inbox(:, slot)[next] = outbox(:, slot)
    end if
  end subroutine move

  subroutine finish_shift(transfers)
    logical, intent(in) :: transfers
    sync all
  end subroutine finish_shift

  subroutine close_ring()
    deallocate (outbox, inbox)
  end subroutine close_ring

end module ring_moves
