! Allocation, handles and aliases.

function view_of(handle) result(view)
  type(prif_coarray_handle), intent(in) :: handle
  type(coarray_view), pointer :: view
  call c_f_pointer(handle%info, view)
end function view_of

integer(c_intptr_t) function address_in(handle, image, offset)
  type(prif_coarray_handle), intent(in) :: handle
  integer(c_int), intent(in) :: image
  integer(c_size_t), intent(in) :: offset
  type(coarray_view), pointer :: view
  call c_f_pointer(handle%info, view)
  address_in = cafetto_coarray_address(view%storage%coarray, int(image, c_int64_t), &
                                       view%offset + offset)
end function address_in

integer(c_intptr_t) function local_address(handle)
  type(prif_coarray_handle), intent(in) :: handle
  type(coarray_view), pointer :: view
  view => view_of(handle)
  local_address = transfer(view%storage%memory, local_address) + view%offset
end function local_address

!> The last upper cobound may be left out, and is never used.
type(prif_coarray_handle) function new_view(storage, lower, upper, offset) result(handle)
  type(coarray_storage), pointer, intent(in) :: storage
  integer(c_int64_t), intent(in) :: lower(:), upper(:)
  integer(c_size_t), intent(in) :: offset
  type(coarray_view), pointer :: view
  integer :: corank

  corank = size(lower)
  call require(corank >= 1 .and. any(size(upper) == [corank - 1, corank]), &
               "the lower and upper cobounds differ in number")
  allocate (view)
  view%storage => storage
  view%offset = offset
  view%lower = lower
  view%extents = upper(:corank - 1) - lower(:corank - 1) + 1
  call require(all(view%extents > 0), "an upper cobound is below its lower one")
  handle%info = c_loc(view)
end function new_view

!> Every final procedure may still use all the coarrays, on any image.
subroutine deallocate_together(handles, stat, message)
  type(prif_coarray_handle), intent(in) :: handles(:)
  integer(c_int), intent(out), optional :: stat
  character(cafetto_errmsg_length), intent(inout) :: message
  type(coarray_view), pointer :: view
  logical :: has_final
  integer :: i

  call cafetto_sync_all(stat, message)
  if (present(stat)) then
    if (stat /= 0 .and. stat /= cafetto_stat_failed_image) return
  end if
  has_final = .false.
  do i = 1, size(handles)
    view => view_of(handles(i))
    if (.not. associated(view%storage%final_procedure)) cycle
    has_final = .true.
    call view%storage%final_procedure(handles(i))
  end do
  if (has_final) call cafetto_sync_all(stat, message)
  do i = 1, size(handles)
    view => view_of(handles(i))
    call cafetto_delete_coarray(view%storage%coarray)
    call unlink_storage(view%storage)
    deallocate (view%storage)
    deallocate (view)
  end do
end subroutine deallocate_together

subroutine unlink_storage(storage)
  type(coarray_storage), intent(in) :: storage
  if (associated(storage%older)) storage%older%newer => storage%newer
  if (associated(storage%newer)) then
    storage%newer%older => storage%older
  else
    newest => storage%older
  end if
end subroutine unlink_storage

!> END TEAM reports a departed image itself.
subroutine deallocate_teams_coarrays()
  type(prif_coarray_handle), allocatable :: handles(:)
  type(coarray_storage), pointer :: storage
  character(cafetto_errmsg_length) :: message
  integer(c_int) :: stat
  integer :: pass, count

  do pass = 1, 2
    count = 0
    storage => newest
    do while (associated(storage))
      if (storage%team_depth /= team_depth) exit
      count = count + 1
      if (pass == 2) handles(count) = storage%handle
      storage => storage%older
    end do
    if (pass == 1) allocate (handles(count))
  end do
  if (count > 0) call deallocate_together(handles, stat, message)
end subroutine deallocate_teams_coarrays

subroutine prif_allocate_coarray(lcobounds, ucobounds, size_in_bytes, final_proc, &
    coarray_handle, allocated_memory, stat, errmsg, errmsg_alloc)
  integer(c_int64_t), intent(in) :: lcobounds(:), ucobounds(:)
  integer(c_size_t), intent(in) :: size_in_bytes
  procedure(prif_coarray_cleanup_interface), pointer, intent(in) :: final_proc
  type(prif_coarray_handle), intent(out) :: coarray_handle
  type(c_ptr), intent(out) :: allocated_memory
  include "status.inc"
  type(coarray_storage), pointer :: storage
  allocate (storage)
  allocated_memory = cafetto_new_coarray(storage%coarray, size_in_bytes, stat, message)
  if (c_associated(allocated_memory)) then
    coarray_handle = new_view(storage, lcobounds, ucobounds, 0_c_size_t)
    storage%memory = allocated_memory
    storage%bytes = size_in_bytes
    storage%final_procedure => final_proc
    storage%handle = coarray_handle
    storage%team_depth = team_depth
    storage%older => newest
    if (associated(newest)) newest%newer => storage
    newest => storage
  else
    coarray_handle%info = c_null_ptr
    deallocate (storage)
  end if
  include "report.inc"
end subroutine prif_allocate_coarray

subroutine prif_deallocate_coarray(coarray_handle, stat, errmsg, errmsg_alloc)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  include "status.inc"
  call deallocate_together([coarray_handle], stat, message)
  include "report.inc"
end subroutine prif_deallocate_coarray

subroutine prif_deallocate_coarrays(coarray_handles, stat, errmsg, errmsg_alloc)
  type(prif_coarray_handle), intent(in) :: coarray_handles(:)
  include "status.inc"
  call deallocate_together(coarray_handles, stat, message)
  include "report.inc"
end subroutine prif_deallocate_coarrays

subroutine prif_allocate(size_in_bytes, allocated_memory, stat, errmsg, errmsg_alloc)
  integer(c_size_t), intent(in) :: size_in_bytes
  type(c_ptr), intent(out) :: allocated_memory
  include "status.inc"
  allocated_memory = cafetto_malloc(max(size_in_bytes, 1_c_size_t))
  message = "out of memory"
  if (present(stat)) then
    stat = merge(0, cafetto_stat_no_memory, c_associated(allocated_memory))
  else
    call require(c_associated(allocated_memory), trim(message))
  end if
  include "report.inc"
end subroutine prif_allocate

subroutine prif_deallocate(mem, stat, errmsg, errmsg_alloc)
  type(c_ptr), intent(in) :: mem
  include "status.inc"
  call free(mem)
  if (present(stat)) stat = 0
  message = ""
  include "report.inc"
end subroutine prif_deallocate

subroutine prif_alias_create(source_handle, alias_lcobounds, alias_ucobounds, &
    data_pointer_offset, alias_handle)
  type(prif_coarray_handle), intent(in) :: source_handle
  integer(c_int64_t), intent(in) :: alias_lcobounds(:), alias_ucobounds(:)
  integer(c_size_t), intent(in) :: data_pointer_offset
  type(prif_coarray_handle), intent(out) :: alias_handle
  type(coarray_view), pointer :: view
  view => view_of(source_handle)
  alias_handle = new_view(view%storage, alias_lcobounds, alias_ucobounds, view%offset + &
      data_pointer_offset)
end subroutine prif_alias_create

subroutine prif_alias_destroy(alias_handle)
  type(prif_coarray_handle), intent(in) :: alias_handle
  type(coarray_view), pointer :: view
  view => view_of(alias_handle)
  deallocate (view)
end subroutine prif_alias_destroy

subroutine prif_local_data_pointer(coarray_handle, local_data) bind(c)
  type(prif_coarray_handle), value, intent(in) :: coarray_handle
  type(c_ptr), intent(out) :: local_data
  local_data = transfer(local_address(coarray_handle), local_data)
end subroutine prif_local_data_pointer

subroutine prif_set_context_data(coarray_handle, context_data) bind(c)
  type(prif_coarray_handle), value, intent(in) :: coarray_handle
  type(c_ptr), value, intent(in) :: context_data
  type(coarray_view), pointer :: view
  view => view_of(coarray_handle)
  view%storage%context = context_data
end subroutine prif_set_context_data

subroutine prif_get_context_data(coarray_handle, context_data) bind(c)
  type(prif_coarray_handle), value, intent(in) :: coarray_handle
  type(c_ptr), intent(out) :: context_data
  type(coarray_view), pointer :: view
  view => view_of(coarray_handle)
  context_data = view%storage%context
end subroutine prif_get_context_data

subroutine prif_size_bytes(coarray_handle, data_size) bind(c)
  type(prif_coarray_handle), value, intent(in) :: coarray_handle
  integer(c_size_t), intent(out) :: data_size
  type(coarray_view), pointer :: view
  view => view_of(coarray_handle)
  data_size = view%storage%bytes
end subroutine prif_size_bytes
