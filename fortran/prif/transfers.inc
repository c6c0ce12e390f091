! Puts and gets. A put's buffer may be reused at once, and it is complete when the segment ends.

subroutine move(puts, image, remote, local, bytes, stat, message)
  logical(c_bool), intent(in) :: puts
  integer(c_int), intent(in) :: image
  integer(c_intptr_t), intent(in) :: remote
  type(c_ptr), intent(in) :: local
  integer(c_size_t), intent(in) :: bytes
  integer(c_int), intent(out), optional :: stat
  character(cafetto_errmsg_length), intent(inout) :: message
  call cafetto_move(puts, int(image, c_int64_t), remote, local, bytes, 0_c_int64_t, stat=stat, &
                    message=message)
end subroutine move

subroutine move_in_coarray(puts, image, handle, offset, local, bytes, stat, message)
  logical(c_bool), intent(in) :: puts
  integer(c_int), intent(in) :: image
  type(prif_coarray_handle), intent(in) :: handle
  integer(c_size_t), intent(in) :: offset, bytes
  type(c_ptr), intent(in) :: local
  integer(c_int), intent(out), optional :: stat
  character(cafetto_errmsg_length), intent(inout) :: message
  type(coarray_view), pointer :: view
  call c_f_pointer(handle%info, view)
  if (cafetto_try_move_word(puts, view%storage%coarray, int(image, c_int64_t), &
                            view%offset + offset, local, bytes)) then
    if (present(stat)) stat = 0
  else
    call move(puts, image, address_in(handle, image, offset), local, bytes, stat, message)
  end if
end subroutine move_in_coarray

subroutine move_strided(puts, image, remote, remote_strides, local, local_strides, bytes, extents, &
                        stat, message)
  logical(c_bool), intent(in) :: puts
  integer(c_int), intent(in) :: image
  integer(c_intptr_t), intent(in) :: remote
  integer(c_ptrdiff_t), intent(in) :: remote_strides(:), local_strides(:)
  type(c_ptr), intent(in) :: local
  integer(c_size_t), intent(in) :: bytes, extents(:)
  integer(c_int), intent(out), optional :: stat
  character(cafetto_errmsg_length), intent(inout) :: message
  call require(size(remote_strides) == size(extents) .and. size(local_strides) == size(extents), &
               "the strides and extents differ in number")
  call cafetto_move(puts, int(image, c_int64_t), remote, local, bytes, &
                    size(extents, 1, c_int64_t), extents, remote_strides, local_strides, stat, &
                    message)
end subroutine move_strided

!> Unless the put before it has failed.
subroutine notify(image, counter, stat, message)
  integer(c_int), intent(in) :: image
  integer(c_intptr_t), intent(in) :: counter
  integer(c_int), intent(inout), optional :: stat
  character(cafetto_errmsg_length), intent(inout) :: message
  if (present(stat)) then
    if (stat /= 0) return
  end if
  call cafetto_signal(notification, int(image, c_int64_t), counter, stat, message)
end subroutine notify

subroutine prif_get(image_num, coarray_handle, offset, current_image_buffer, size_in_bytes, &
    stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset, size_in_bytes
  type(c_ptr), intent(in) :: current_image_buffer
  include "status.inc"
  call move_in_coarray(get, image_num, coarray_handle, offset, current_image_buffer, &
      size_in_bytes, stat, message)
  include "report.inc"
end subroutine prif_get

subroutine prif_get_indirect(image_num, remote_ptr, current_image_buffer, size_in_bytes, stat, &
    errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: remote_ptr
  type(c_ptr), intent(in) :: current_image_buffer
  integer(c_size_t), intent(in) :: size_in_bytes
  include "status.inc"
  call move(get, image_num, remote_ptr, current_image_buffer, size_in_bytes, stat, message)
  include "report.inc"
end subroutine prif_get_indirect

subroutine prif_get_strided(image_num, coarray_handle, offset, remote_stride, &
    current_image_buffer, current_image_stride, element_size, extent, stat, errmsg, &
    errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset, element_size, extent(:)
  integer(c_ptrdiff_t), intent(in) :: remote_stride(:), current_image_stride(:)
  type(c_ptr), intent(in) :: current_image_buffer
  include "status.inc"
  call move_strided(get, image_num, address_in(coarray_handle, image_num, offset), &
      remote_stride, current_image_buffer, current_image_stride, element_size, extent, stat, &
      message)
  include "report.inc"
end subroutine prif_get_strided

subroutine prif_get_strided_indirect(image_num, remote_ptr, remote_stride, current_image_buffer, &
    current_image_stride, element_size, extent, stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: remote_ptr
  integer(c_ptrdiff_t), intent(in) :: remote_stride(:), current_image_stride(:)
  type(c_ptr), intent(in) :: current_image_buffer
  integer(c_size_t), intent(in) :: element_size, extent(:)
  include "status.inc"
  call move_strided(get, image_num, remote_ptr, remote_stride, current_image_buffer, &
      current_image_stride, element_size, extent, stat, message)
  include "report.inc"
end subroutine prif_get_strided_indirect

subroutine prif_put(image_num, coarray_handle, offset, current_image_buffer, size_in_bytes, &
    stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset, size_in_bytes
  type(c_ptr), intent(in) :: current_image_buffer
  include "status.inc"
  call move_in_coarray(put, image_num, coarray_handle, offset, current_image_buffer, &
      size_in_bytes, stat, message)
  include "report.inc"
end subroutine prif_put

subroutine prif_put_with_notify(image_num, coarray_handle, offset, current_image_buffer, &
    size_in_bytes, notify_coarray_handle, notify_offset, stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle, notify_coarray_handle
  integer(c_size_t), intent(in) :: offset, size_in_bytes, notify_offset
  type(c_ptr), intent(in) :: current_image_buffer
  include "status.inc"
  call move_in_coarray(put, image_num, coarray_handle, offset, current_image_buffer, &
      size_in_bytes, stat, message)
  call notify(image_num, address_in(notify_coarray_handle, image_num, notify_offset), stat, &
      message)
  include "report.inc"
end subroutine prif_put_with_notify

subroutine prif_put_with_notify_indirect(image_num, coarray_handle, offset, &
    current_image_buffer, size_in_bytes, notify_ptr, stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset, size_in_bytes
  type(c_ptr), intent(in) :: current_image_buffer
  integer(c_intptr_t), intent(in) :: notify_ptr
  include "status.inc"
  call move_in_coarray(put, image_num, coarray_handle, offset, current_image_buffer, &
      size_in_bytes, stat, message)
  call notify(image_num, notify_ptr, stat, message)
  include "report.inc"
end subroutine prif_put_with_notify_indirect

subroutine prif_put_indirect(image_num, remote_ptr, current_image_buffer, size_in_bytes, stat, &
    errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: remote_ptr
  type(c_ptr), intent(in) :: current_image_buffer
  integer(c_size_t), intent(in) :: size_in_bytes
  include "status.inc"
  call move(put, image_num, remote_ptr, current_image_buffer, size_in_bytes, stat, message)
  include "report.inc"
end subroutine prif_put_indirect

subroutine prif_put_indirect_with_notify(image_num, remote_ptr, current_image_buffer, &
    size_in_bytes, notify_coarray_handle, notify_offset, stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: remote_ptr
  type(c_ptr), intent(in) :: current_image_buffer
  integer(c_size_t), intent(in) :: size_in_bytes, notify_offset
  type(prif_coarray_handle), intent(in) :: notify_coarray_handle
  include "status.inc"
  call move(put, image_num, remote_ptr, current_image_buffer, size_in_bytes, stat, message)
  call notify(image_num, address_in(notify_coarray_handle, image_num, notify_offset), stat, &
      message)
  include "report.inc"
end subroutine prif_put_indirect_with_notify

subroutine prif_put_indirect_with_notify_indirect(image_num, remote_ptr, current_image_buffer, &
    size_in_bytes, notify_ptr, stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: remote_ptr, notify_ptr
  type(c_ptr), intent(in) :: current_image_buffer
  integer(c_size_t), intent(in) :: size_in_bytes
  include "status.inc"
  call move(put, image_num, remote_ptr, current_image_buffer, size_in_bytes, stat, message)
  call notify(image_num, notify_ptr, stat, message)
  include "report.inc"
end subroutine prif_put_indirect_with_notify_indirect

subroutine prif_put_strided(image_num, coarray_handle, offset, remote_stride, &
    current_image_buffer, current_image_stride, element_size, extent, stat, errmsg, &
    errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset, element_size, extent(:)
  integer(c_ptrdiff_t), intent(in) :: remote_stride(:), current_image_stride(:)
  type(c_ptr), intent(in) :: current_image_buffer
  include "status.inc"
  call move_strided(put, image_num, address_in(coarray_handle, image_num, offset), &
      remote_stride, current_image_buffer, current_image_stride, element_size, extent, stat, &
      message)
  include "report.inc"
end subroutine prif_put_strided

subroutine prif_put_strided_with_notify(image_num, coarray_handle, offset, remote_stride, &
    current_image_buffer, current_image_stride, element_size, extent, notify_coarray_handle, &
    notify_offset, stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle, notify_coarray_handle
  integer(c_size_t), intent(in) :: offset, element_size, extent(:), notify_offset
  integer(c_ptrdiff_t), intent(in) :: remote_stride(:), current_image_stride(:)
  type(c_ptr), intent(in) :: current_image_buffer
  include "status.inc"
  call move_strided(put, image_num, address_in(coarray_handle, image_num, offset), &
      remote_stride, current_image_buffer, current_image_stride, element_size, extent, stat, &
      message)
  call notify(image_num, address_in(notify_coarray_handle, image_num, notify_offset), stat, &
      message)
  include "report.inc"
end subroutine prif_put_strided_with_notify

subroutine prif_put_strided_with_notify_indirect(image_num, coarray_handle, offset, &
    remote_stride, current_image_buffer, current_image_stride, element_size, extent, notify_ptr, &
    stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(in) :: offset, element_size, extent(:)
  integer(c_ptrdiff_t), intent(in) :: remote_stride(:), current_image_stride(:)
  type(c_ptr), intent(in) :: current_image_buffer
  integer(c_intptr_t), intent(in) :: notify_ptr
  include "status.inc"
  call move_strided(put, image_num, address_in(coarray_handle, image_num, offset), &
      remote_stride, current_image_buffer, current_image_stride, element_size, extent, stat, &
      message)
  call notify(image_num, notify_ptr, stat, message)
  include "report.inc"
end subroutine prif_put_strided_with_notify_indirect

subroutine prif_put_strided_indirect(image_num, remote_ptr, remote_stride, current_image_buffer, &
    current_image_stride, element_size, extent, stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: remote_ptr
  integer(c_ptrdiff_t), intent(in) :: remote_stride(:), current_image_stride(:)
  type(c_ptr), intent(in) :: current_image_buffer
  integer(c_size_t), intent(in) :: element_size, extent(:)
  include "status.inc"
  call move_strided(put, image_num, remote_ptr, remote_stride, current_image_buffer, &
      current_image_stride, element_size, extent, stat, message)
  include "report.inc"
end subroutine prif_put_strided_indirect

subroutine prif_put_strided_indirect_with_notify(image_num, remote_ptr, remote_stride, &
    current_image_buffer, current_image_stride, element_size, extent, notify_coarray_handle, &
    notify_offset, stat, errmsg, errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: remote_ptr
  integer(c_ptrdiff_t), intent(in) :: remote_stride(:), current_image_stride(:)
  type(c_ptr), intent(in) :: current_image_buffer
  integer(c_size_t), intent(in) :: element_size, extent(:), notify_offset
  type(prif_coarray_handle), intent(in) :: notify_coarray_handle
  include "status.inc"
  call move_strided(put, image_num, remote_ptr, remote_stride, current_image_buffer, &
      current_image_stride, element_size, extent, stat, message)
  call notify(image_num, address_in(notify_coarray_handle, image_num, notify_offset), stat, &
      message)
  include "report.inc"
end subroutine prif_put_strided_indirect_with_notify

subroutine prif_put_strided_indirect_with_notify_indirect(image_num, remote_ptr, remote_stride, &
    current_image_buffer, current_image_stride, element_size, extent, notify_ptr, stat, errmsg, &
    errmsg_alloc)
  integer(c_int), intent(in) :: image_num
  integer(c_intptr_t), intent(in) :: remote_ptr, notify_ptr
  integer(c_ptrdiff_t), intent(in) :: remote_stride(:), current_image_stride(:)
  type(c_ptr), intent(in) :: current_image_buffer
  integer(c_size_t), intent(in) :: element_size, extent(:)
  include "status.inc"
  call move_strided(put, image_num, remote_ptr, remote_stride, current_image_buffer, &
      current_image_stride, element_size, extent, stat, message)
  call notify(image_num, notify_ptr, stat, message)
  include "report.inc"
end subroutine prif_put_strided_indirect_with_notify_indirect
