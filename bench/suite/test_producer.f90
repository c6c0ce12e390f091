!> The first image streams messages to the last, which frees each buffer when it has read it.
!> Reads: length, buffers, slots (as many as buffers for a warm cache), sync (events, notify).
module test_producer
  use cases, only: test_t
  use payload, only: blank, check_body, check_stamps, fill, stamp
  use producer_moves, only: await_message, close_stream, free_buffer, open_stream, send_message, &
                            store
  use world, only: images, me
  implicit none (type, external)
  private

  type, extends(test_t), public :: producer_t
    integer :: sent = 0
  contains
    procedure :: create, run, verify, destroy
  end type producer_t

contains

  subroutine create(self)
    class(producer_t), intent(inout) :: self
    integer :: slot
    call open_stream(self%spec%length, self%spec%slots, self%spec%sync == "notify")
    if (me == images) store(:, :) = blank
    do slot = 1, merge(self%spec%slots, 0, me == 1)
      call fill(store(:, slot), me, slot)
    end do
  end subroutine create

  subroutine run(self, repeats)
    class(producer_t), intent(inout) :: self
    integer, intent(in) :: repeats
    integer :: first, last, number
    first = self%sent + 1
    last = self%sent + repeats
    if (me == 1) then
      do number = first, last
        call stamp(store(:, slot_of(self, number)), number)
        call send_message(slot_of(self, number))
      end do
    else if (me == images) then
      do number = first, min(first + self%spec%buffers - 1, last)
        call free_buffer(slot_of(self, number))
      end do
      do number = first, last
        call await_message()
        call check_stamps(store(:, slot_of(self, number)), number)
        if (number + self%spec%buffers > last) cycle
        call free_buffer(slot_of(self, number + self%spec%buffers))
      end do
    end if
    self%sent = last
  end subroutine run

  integer function slot_of(self, number)
    type(producer_t), intent(in) :: self
    integer, intent(in) :: number
    slot_of = modulo(number, self%spec%slots) + 1
  end function slot_of

  subroutine verify(self, repeats)
    class(producer_t), intent(inout) :: self
    integer, intent(in) :: repeats
    integer :: number
    if (me /= images) return
    do number = self%sent - min(repeats, self%spec%slots) + 1, self%sent
      call check_body(store(:, slot_of(self, number)), 1, slot_of(self, number))
      store(:, slot_of(self, number)) = blank
    end do
  end subroutine verify

  subroutine destroy(self)
    class(producer_t), intent(inout) :: self
    call close_stream()
  end subroutine destroy

end module test_producer
