! The start and the ends of an image.

!> The latest callback comes first.
subroutine finish(is_error, quiet, code, text)
  logical(c_bool), intent(in) :: is_error, quiet
  integer(c_int), intent(in), optional :: code
  character(len=*), intent(in), optional :: text
  type(stop_callback), pointer :: callback
  integer(c_int) :: status
  integer :: unit
  character(10) :: statement

  do while (associated(latest_callback))
    callback => latest_callback
    latest_callback => callback%earlier
    call callback%run(is_error, quiet, code, text)
    deallocate (callback)
  end do
  status = merge(1, 0, is_error)
  if (present(code)) status = code
  unit = merge(error_unit, output_unit, is_error)
  statement = merge("ERROR STOP", "STOP      ", is_error)
  if (present(code) .and. .not. quiet) write (unit, "(a, 1x, i0)") trim(statement), code
  if (present(text) .and. .not. quiet) write (unit, "(a, 1x, a)") trim(statement), text
  flush (output_unit)
  flush (error_unit)
  call cafetto_stop(status, c_null_ptr, 0_c_size_t, is_error, quiet)
end subroutine finish

subroutine prif_init(stat)
  integer(c_int), intent(out) :: stat
  stat = merge(PRIF_STAT_ALREADY_INIT, 0_c_int, has_started)
  if (.not. has_started) call cafetto_sync_all()
  has_started = .true.
end subroutine prif_init

subroutine prif_register_stop_callback(callback)
  procedure(prif_stop_callback_interface), pointer, intent(in) :: callback
  type(stop_callback), pointer :: added
  allocate (added)
  added%run => callback
  added%earlier => latest_callback
  latest_callback => added
end subroutine prif_register_stop_callback

!> Callbacks run when all images have stopped.
subroutine prif_stop(quiet, stop_code_int, stop_code_char)
  logical(c_bool), intent(in) :: quiet
  integer(c_int), intent(in), optional :: stop_code_int
  character(len=*), intent(in), optional :: stop_code_char
  flush (output_unit)
  if (associated(latest_callback)) call cafetto_end_program()
  call finish(.false._c_bool, quiet, stop_code_int, stop_code_char)
end subroutine prif_stop

subroutine prif_error_stop(quiet, stop_code_int, stop_code_char)
  logical(c_bool), intent(in) :: quiet
  integer(c_int), intent(in), optional :: stop_code_int
  character(len=*), intent(in), optional :: stop_code_char
  call finish(.true._c_bool, quiet, stop_code_int, stop_code_char)
end subroutine prif_error_stop

subroutine prif_fail_image()
  flush (output_unit)
  call cafetto_fail_image()
end subroutine prif_fail_image
