!> Operations on a counter that lives on the last image, events, and allocation.
module operation_moves
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind, event_type, lock_type, real64
  use cases, only: require
  use world, only: images
  implicit none (type, external)
  private
  public :: open_counter, add_atomically, fetch_and_add, swap_if_equal, count_under_lock, &
            count_critically, counter_value, close_counter, post_event, wait_for_event, &
            allocate_and_free

  integer(atomic_int_kind) :: counter[*]
  type(lock_type) :: door[*]
  type(event_type) :: bell[*]
  real(real64), allocatable :: scratch(:)[:]

contains

  subroutine open_counter(is_atomic)
    logical, intent(in) :: is_atomic
    counter = 0
  end subroutine open_counter

  subroutine close_counter()
    sync all
  end subroutine close_counter

  integer function counter_value()
    call atomic_ref(counter_value, counter[images])
  end function counter_value

  subroutine add_atomically()
    call atomic_add(counter[images], 1)
  end subroutine add_atomically

  integer function fetch_and_add() result(old)
    call atomic_fetch_add(counter[images], 1, old)
  end function fetch_and_add

  integer function swap_if_equal(compare, new) result(old)
    integer, intent(in) :: compare, new
    call atomic_cas(counter[images], old, compare, new)
  end function swap_if_equal

  subroutine count_under_lock()
    lock (door[images])
    call increment(counter)
    unlock (door[images])
  end subroutine count_under_lock

  subroutine count_critically()
    critical
      call increment(counter)
    end critical
  end subroutine count_critically

  ! The coarray is an argument, for OpenCoarrays: gfortran 15 and 16 fail on those of a module.
  subroutine increment(counter)
    integer(atomic_int_kind), intent(inout) :: counter[*]
    integer :: old
    old = counter[images]
    counter[images] = old + 1
  end subroutine increment

  subroutine post_event(image)
    integer, intent(in) :: image
    event post (bell[image])
  end subroutine post_event

  subroutine wait_for_event()
    event wait (bell)
  end subroutine wait_for_event

  subroutine allocate_and_free(length)
    integer, intent(in) :: length
    allocate (scratch(length)[*])
    call require(size(scratch) == length, "an allocation's size")
    deallocate (scratch)
  end subroutine allocate_and_free

end module operation_moves
