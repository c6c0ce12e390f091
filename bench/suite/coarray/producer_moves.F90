!> A stream of puts, paced by events or by Cafetto's notifications.
module producer_moves
  use, intrinsic :: iso_fortran_env, only: event_type, real64
#ifdef CAFETTO
  use cafetto, only: sync_notify, sync_wait
#endif
  use world, only: images
  implicit none (type, external)
  private
  public :: open_stream, send_message, free_buffer, await_message, close_stream

  real(real64), allocatable, public :: store(:, :)[:]
  type(event_type) :: bell[*]
  logical :: notifies

contains

  subroutine open_stream(length, slots, by_notifying)
    integer, intent(in) :: length, slots
    logical, intent(in) :: by_notifying
    notifies = by_notifying
    allocate (store(length, slots)[*])
  end subroutine open_stream

  subroutine send_message(slot)
    integer, intent(in) :: slot
    call wait_for(images)
    call put(store, slot)
    call signal(images)
  end subroutine send_message

  ! The coarray is an argument, for OpenCoarrays: gfortran 15 and 16 fail on those of a module.
  subroutine put(store, slot)
    real(real64), allocatable, intent(inout) :: store(:, :)[:]
    integer, intent(in) :: slot
    store(:, slot)[images] = store(:, slot)
  end subroutine put

  subroutine free_buffer(slot)
    integer, intent(in) :: slot
    call signal(1)
  end subroutine free_buffer

  subroutine await_message()
    call wait_for(1)
  end subroutine await_message

  subroutine signal(image)
    integer, intent(in) :: image
#ifdef CAFETTO
    if (notifies) call sync_notify(image)
#endif
    if (.not. notifies) event post (bell[image])
  end subroutine signal

  subroutine wait_for(image)
    integer, intent(in) :: image
#ifdef CAFETTO
    if (notifies) call sync_wait(image)
#endif
    if (.not. notifies) event wait (bell)
  end subroutine wait_for

  subroutine close_stream()
    deallocate (store)
  end subroutine close_stream

end module producer_moves
