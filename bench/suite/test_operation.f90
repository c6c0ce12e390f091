!> Atomics, locks, events and allocation. Reads: operation; length, for an allocation; and pairs:
!> with "one" the first image acts on the last, and with "all" every image does.
module test_operation
  use cases, only: require, test_t
  use operation_moves, only: add_atomically, allocate_and_free, close_counter, count_critically, &
                             count_under_lock, counter_value, fetch_and_add, open_counter, &
                             post_event, swap_if_equal, wait_for_event
  use world, only: images, me
  implicit none (type, external)
  private

  type, extends(test_t), public :: operation_t
    integer :: done = 0  !< repetitions so far
  contains
    procedure :: create, run, verify, destroy
  end type operation_t

contains

  subroutine create(self)
    class(operation_t), intent(inout) :: self
    call open_counter(self%spec%operation(:6) == "atomic")
  end subroutine create

  subroutine run(self, repeats)
    class(operation_t), intent(inout) :: self
    integer, intent(in) :: repeats
    integer :: i, last
    last = self%done + merge(repeats, 0, me == 1 .or. self%spec%pairs == "all") - 1
    select case (self%spec%operation)
    case ("atomic_add")
      do i = self%done, last
        call add_atomically()
      end do
    case ("atomic_fetch_add")
      do i = self%done, last
        call require(fetch_and_add() >= i, "a fetched value")
      end do
    case ("atomic_cas")
      do i = self%done, last
        call require(swap_if_equal(i, i + 1) == i, "a swapped value")
      end do
    case ("lock")
      do i = self%done, last
        call count_under_lock()
      end do
    case ("critical")
      do i = self%done, last
        call count_critically()
      end do
    case ("event_pingpong")
      do i = 1, merge(repeats, 0, me == 1 .or. me == images)
        if (me == images) call wait_for_event()
        call post_event(images + 1 - me)
        if (me == 1) call wait_for_event()
      end do
    case ("allocate")
      do i = 1, repeats
        call allocate_and_free(self%spec%length)
      end do
    case default
      error stop "unknown operation"
    end select
    self%done = self%done + repeats
  end subroutine run

  subroutine verify(self, repeats)
    class(operation_t), intent(inout) :: self
    integer, intent(in) :: repeats
    if (self%spec%operation == "event_pingpong" .or. self%spec%operation == "allocate") return
    call require(counter_value() == self%done*merge(images, 1, self%spec%pairs == "all"), &
                 "a shared counter")
  end subroutine verify

  subroutine destroy(self)
    class(operation_t), intent(inout) :: self
    call close_counter()
  end subroutine destroy

end module test_operation
