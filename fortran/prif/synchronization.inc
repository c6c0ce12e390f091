! SYNC statements, locks, CRITICAL, events and notifications.

subroutine prif_sync_all(stat, errmsg, errmsg_alloc)
  include "status.inc"
  call cafetto_sync_all(stat, message)
  include "report.inc"
end subroutine prif_sync_all

subroutine prif_sync_memory(stat, errmsg, errmsg_alloc)
  include "status.inc"
  call cafetto_sync_memory(stat, message)
  include "report.inc"
end subroutine prif_sync_memory

subroutine prif_sync_images(image_set, stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in), optional :: image_set(:)
  include "status.inc"
  if (present(image_set)) then
    call cafetto_sync_images(int(image_set, c_int64_t), size(image_set, 1, c_int64_t), stat, &
        message)
  else
    call cafetto_sync_images([0_c_int64_t], -1_c_int64_t, stat, message)
  end if
  include "report.inc"
end subroutine prif_sync_images

subroutine prif_sync_team(team, stat, errmsg, errmsg_alloc)
  type(prif_team_type), intent(in) :: team
  include "status.inc"
  call cafetto_sync_team(handle_of(team), stat, message)
  include "report.inc"
end subroutine prif_sync_team

subroutine prif_lock(image_num, coarray_handle, offset, acquired_lock, stat, errmsg, &
    errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  logical(c_bool), intent(out), optional :: acquired_lock
  include "status.inc"
  type(cafetto_place) :: place
  call cafetto_select_addresses(place, int(image_num, c_int64_t))
  call cafetto_lock(address_in(coarray_handle, image_num, offset), place, acquired_lock, stat, &
      message)
  include "report.inc"
end subroutine prif_lock

subroutine prif_lock_indirect(image_num, lock_var_ptr, acquired_lock, stat, errmsg, &
    errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: lock_var_ptr
  logical(c_bool), intent(out), optional :: acquired_lock
  include "status.inc"
  type(cafetto_place) :: place
  call cafetto_select_addresses(place, int(image_num, c_int64_t))
  call cafetto_lock(lock_var_ptr, place, acquired_lock, stat, message)
  include "report.inc"
end subroutine prif_lock_indirect

subroutine prif_unlock(image_num, coarray_handle, offset, stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  include "status.inc"
  type(cafetto_place) :: place
  call cafetto_select_addresses(place, int(image_num, c_int64_t))
  call cafetto_unlock(address_in(coarray_handle, image_num, offset), place, stat, message)
  include "report.inc"
end subroutine prif_unlock

subroutine prif_unlock_indirect(image_num, lock_var_ptr, stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: lock_var_ptr
  include "status.inc"
  type(cafetto_place) :: place
  call cafetto_select_addresses(place, int(image_num, c_int64_t))
  call cafetto_unlock(lock_var_ptr, place, stat, message)
  include "report.inc"
end subroutine prif_unlock_indirect

subroutine prif_critical(critical_coarray, stat, errmsg, errmsg_alloc)
  type(prif_coarray_handle), intent(in) :: critical_coarray
  include "status.inc"
  call cafetto_critical(local_address(critical_coarray), stat, message)
  include "report.inc"
end subroutine prif_critical

subroutine prif_end_critical(critical_coarray)
  type(prif_coarray_handle), intent(in) :: critical_coarray
  call cafetto_end_critical(local_address(critical_coarray))
end subroutine prif_end_critical

subroutine prif_event_post(image_num, coarray_handle, offset, stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset
  include "status.inc"
  call cafetto_signal(event, int(image_num, c_int64_t), address_in(coarray_handle, image_num, &
      offset), stat, message)
  include "report.inc"
end subroutine prif_event_post

subroutine prif_event_post_indirect(image_num, event_var_ptr, stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: event_var_ptr
  include "status.inc"
  call cafetto_signal(event, int(image_num, c_int64_t), event_var_ptr, stat, message)
  include "report.inc"
end subroutine prif_event_post_indirect

subroutine prif_event_wait(event_var_ptr, until_count, stat, errmsg, errmsg_alloc)
  type(c_ptr), intent(in) :: event_var_ptr
  integer(c_int64_t), intent(in), optional :: until_count
  include "status.inc"
  call cafetto_await_signals(event, event_var_ptr, given_or_0(until_count), stat, message)
  include "report.inc"
end subroutine prif_event_wait

subroutine prif_event_query(event_var_ptr, count, stat)
  type(c_ptr), intent(in) :: event_var_ptr
  integer(c_int64_t), intent(out) :: count
  integer(c_int), intent(out), optional :: stat
  count = cafetto_count_signals(event_var_ptr, stat)
  call convert(stat)
end subroutine prif_event_query

subroutine prif_notify_wait(notify_var_ptr, until_count, stat, errmsg, errmsg_alloc)
  type(c_ptr), intent(in) :: notify_var_ptr
  integer(c_int64_t), intent(in), optional :: until_count
  include "status.inc"
  call cafetto_await_signals(notification, notify_var_ptr, given_or_0(until_count), stat, &
      message)
  include "report.inc"
end subroutine prif_notify_wait
