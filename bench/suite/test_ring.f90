!> Every image sends to the next in a ring, between two barriers, with or without computation.
!> Reads: operation (push, pull), pairs (intra, inter), node, length, slots, and pattern (neither,
!> transfer, compute, both). The computation is sized to last as long as the transfer alone.
module test_ring
  use, intrinsic :: iso_fortran_env, only: real64
  use cases, only: now, require, test_t
  use partners, only: ring_neighbour
  use payload, only: blank, check_body, check_stamps, fill, stamp
  use ring_moves, only: close_ring, finish_shift, inbox, open_ring, outbox, start_shift
  use world, only: largest, me
  implicit none (type, external)
  private

  type, extends(test_t), public :: ring_t
    integer :: previous, work = 0, shifts = 0
    logical :: transfers
  contains
    procedure :: create, run, verify, destroy
  end type ring_t

  !> Kept, so that "compute" and "both" do the same work for one operation and link.
  integer :: calibrated_work = 0
  character(48) :: calibrated_for = ""

contains

  subroutine create(self)
    class(ring_t), intent(inout) :: self
    integer :: slot
    associate (spec => self%spec)
      self%previous = ring_neighbour(spec%pairs, spec%node, -1)
      call open_ring(spec%length, spec%slots, self%previous, &
                     ring_neighbour(spec%pairs, spec%node, 1), spec%operation == "pull")
      do slot = 1, spec%slots
        call fill(outbox(:, slot), me, slot)
      end do
      inbox(:, :) = blank
      self%transfers = spec%pattern == "transfer" .or. spec%pattern == "both"
      if (spec%pattern /= "compute" .and. spec%pattern /= "both") return
      if (calibrated_for /= spec%operation//spec%pairs) call calibrate(self)
      self%work = calibrated_work
    end associate
  end subroutine create

  subroutine calibrate(self)
    type(ring_t), intent(inout) :: self
    integer, parameter :: trials = 20, trial_work = 100000
    real(real64) :: start, shift_time, work_time
    integer :: trial
    shift_time = huge(shift_time)
    work_time = huge(work_time)
    do trial = 1, trials
      start = now()
      call shift(self, transfers=.true.)
      shift_time = min(shift_time, largest(now() - start))
      start = now()
      call compute(trial_work)
      work_time = min(work_time, largest(now() - start))
    end do
    calibrated_work = nint(min(trial_work*shift_time/work_time, 1.0e9_real64))
    calibrated_for = self%spec%operation//self%spec%pairs
  end subroutine calibrate

  subroutine run(self, repeats)
    class(ring_t), intent(inout) :: self
    integer, intent(in) :: repeats
    integer :: repeat
    do repeat = 1, repeats
      call shift(self, self%transfers)
    end do
  end subroutine run

  subroutine shift(self, transfers)
    type(ring_t), intent(inout) :: self
    logical, intent(in) :: transfers
    integer :: slot
    self%shifts = self%shifts + 1
    slot = slot_of(self, self%shifts)
    call stamp(outbox(:, slot), self%shifts)
    call start_shift(slot, transfers)
    if (self%work > 0) call compute(self%work)
    call finish_shift(transfers)
    if (transfers) call check_stamps(inbox(:, slot), self%shifts)
  end subroutine shift

  integer function slot_of(self, number)
    type(ring_t), intent(in) :: self
    integer, intent(in) :: number
    slot_of = modulo(number, self%spec%slots) + 1
  end function slot_of

  !> A chain of dependent operations that needs no memory.
  subroutine compute(work)
    integer, intent(in) :: work
    real(real64) :: x
    integer :: i
    x = 0
    do i = 1, work
      x = 0.5_real64*x + 1
    end do
    call require(x <= 2, "the computation")
  end subroutine compute

  subroutine verify(self, repeats)
    class(ring_t), intent(inout) :: self
    integer, intent(in) :: repeats
    integer :: number
    if (.not. self%transfers) return
    do number = self%shifts - min(repeats, self%spec%slots) + 1, self%shifts
      call check_body(inbox(:, slot_of(self, number)), self%previous, slot_of(self, number))
      inbox(:, slot_of(self, number)) = blank
    end do
  end subroutine verify

  subroutine destroy(self)
    class(ring_t), intent(inout) :: self
    call close_ring()
  end subroutine destroy

end module test_ring
