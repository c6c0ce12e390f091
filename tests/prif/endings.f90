! On three images. The argument says how image 2 ends.
! allow(use-all)
program endings
  use support
  implicit none (type, external)
  procedure(prif_stop_callback_interface), pointer :: callback
  procedure(prif_stop_callback_interface) :: first_callback, second_callback
  integer(c_int), allocatable :: gone(:)
  integer(c_int) :: stat, status
  character(80) :: mode, message

  call begin()
  call prif_init(stat)
  call check(stat == PRIF_STAT_ALREADY_INIT, "a second prif_init")
  call get_command_argument(1, mode)
  if (me == 2) then
    callback => first_callback
    call prif_register_stop_callback(callback)
    callback => second_callback
    call prif_register_stop_callback(callback)
    if (mode == "fail") call prif_fail_image()
    if (mode == "stop") call prif_stop(aloud, 3)
    call prif_error_stop(aloud, stop_code_char="why")
  end if
  call prif_sync_all(stat, message)
  call prif_image_status(2, image_status=status)
  if (mode == "fail") call prif_failed_images(failed_images=gone)
  if (mode /= "fail") call prif_stopped_images(stopped_images=gone)
  call check(stat == merge(PRIF_STAT_FAILED_IMAGE, PRIF_STAT_STOPPED_IMAGE, mode == "fail"), &
             "STAT=")
  call check(status == stat .and. any(gone == 2) .and. index(message, "image") > 0, "the status")
  if (me == 1) print "(a)", "survived"
  call prif_stop(quietly)
end program endings

! allow(procedure-not-in-module)
subroutine first_callback(is_error_stop, quiet, stop_code_int, stop_code_char)
  use, intrinsic :: iso_c_binding, only: c_bool, c_int
  implicit none (type, external)
  logical(c_bool), intent(in) :: is_error_stop, quiet
  integer(c_int), intent(in), optional :: stop_code_int
  character(*), intent(in), optional :: stop_code_char
  print "(a, 4l2)", "first", is_error_stop, quiet, present(stop_code_int), present(stop_code_char)
end subroutine first_callback

! allow(procedure-not-in-module)
subroutine second_callback(is_error_stop, quiet, stop_code_int, stop_code_char)
  use, intrinsic :: iso_c_binding, only: c_bool, c_int
  implicit none (type, external)
  logical(c_bool), intent(in) :: is_error_stop, quiet
  integer(c_int), intent(in), optional :: stop_code_int
  character(*), intent(in), optional :: stop_code_char
  print "(a, 4l2)", "second", is_error_stop, quiet, present(stop_code_int), present(stop_code_char)
end subroutine second_callback
