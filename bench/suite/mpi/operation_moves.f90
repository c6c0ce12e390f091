!> A counter in a window on the last rank, empty messages for events, and windows for allocation.
module operation_moves
  use, intrinsic :: iso_c_binding, only: c_associated, c_f_pointer, c_ptr
  use cases, only: require
  use mpi_f08, only: mpi_accumulate, mpi_address_kind, mpi_comm_world, &
                     mpi_compare_and_swap, mpi_fetch_and_op, mpi_get, mpi_info_null, &
                     mpi_integer, mpi_lock_exclusive, mpi_put, mpi_recv, mpi_send, &
                     mpi_status_ignore, mpi_sum, mpi_win, mpi_win_allocate, mpi_win_flush, &
                     mpi_win_flush_local, mpi_win_free, mpi_win_lock, mpi_win_lock_all, &
                     mpi_win_unlock, mpi_win_unlock_all
  use world, only: barrier, images, me
  implicit none (type, external)
  private
  public :: open_counter, add_atomically, fetch_and_add, swap_if_equal, count_under_lock, &
            count_critically, counter_value, close_counter, post_event, wait_for_event, &
            allocate_and_free

  integer(mpi_address_kind), parameter :: origin = 0
  integer :: one = 1
  type(mpi_win) :: window
  logical :: in_epoch  !< atomics need one that lasts; a lock makes its own

contains

  subroutine open_counter(is_atomic)
    logical, intent(in) :: is_atomic
    integer, pointer :: counter
    type(c_ptr) :: base
    call mpi_win_allocate(128_mpi_address_kind, 4, mpi_info_null, mpi_comm_world, base, window)
    call c_f_pointer(base, counter)
    call mpi_win_lock(mpi_lock_exclusive, me - 1, 0, window)
    counter = 0
    call mpi_win_unlock(me - 1, window)
    in_epoch = is_atomic
    call barrier()
    if (in_epoch) call mpi_win_lock_all(0, window)
  end subroutine open_counter

  subroutine close_counter()
    if (in_epoch) call mpi_win_unlock_all(window)
    call mpi_win_free(window)
  end subroutine close_counter

  integer function counter_value()
    if (.not. in_epoch) call mpi_win_lock(mpi_lock_exclusive, images - 1, 0, window)
    counter_value = read_counter()
    if (.not. in_epoch) call mpi_win_unlock(images - 1, window)
  end function counter_value

  integer function read_counter()
    integer, asynchronous :: value
    call mpi_get(value, 1, mpi_integer, images - 1, origin, 1, mpi_integer, window)
    call mpi_win_flush_local(images - 1, window)
    read_counter = value
  end function read_counter

  subroutine add_atomically()
    call mpi_accumulate(one, 1, mpi_integer, images - 1, origin, 1, mpi_integer, mpi_sum, window)
    call mpi_win_flush(images - 1, window)
  end subroutine add_atomically

  integer function fetch_and_add()
    integer, asynchronous :: old
    call mpi_fetch_and_op(one, old, mpi_integer, images - 1, origin, mpi_sum, window)
    call mpi_win_flush(images - 1, window)
    fetch_and_add = old
  end function fetch_and_add

  integer function swap_if_equal(compare, new)
    integer, intent(in) :: compare, new
    integer, asynchronous :: old
    call mpi_compare_and_swap(new, compare, old, mpi_integer, images - 1, origin, window)
    call mpi_win_flush(images - 1, window)
    swap_if_equal = old
  end function swap_if_equal

  subroutine count_under_lock()
    integer, asynchronous :: value
    call mpi_win_lock(mpi_lock_exclusive, images - 1, 0, window)
    value = read_counter() + 1
    call mpi_put(value, 1, mpi_integer, images - 1, origin, 1, mpi_integer, window)
    call mpi_win_unlock(images - 1, window)
  end subroutine count_under_lock

  subroutine count_critically()
    call count_under_lock()
  end subroutine count_critically

  subroutine post_event(image)
    integer, intent(in) :: image
    call mpi_send(one, 0, mpi_integer, image - 1, 0, mpi_comm_world)
  end subroutine post_event

  !> Events pass between the first rank and the last.
  subroutine wait_for_event()
    integer :: nothing
    call mpi_recv(nothing, 0, mpi_integer, images - me, 0, mpi_comm_world, mpi_status_ignore)
  end subroutine wait_for_event

  subroutine allocate_and_free(length)
    integer, intent(in) :: length
    type(mpi_win) :: scratch
    type(c_ptr) :: base
    call mpi_win_allocate(8_mpi_address_kind*length, 8, mpi_info_null, mpi_comm_world, base, &
                          scratch)
    call require(c_associated(base), "an allocation's address")
    call mpi_win_free(scratch)
  end subroutine allocate_and_free

end module operation_moves
