! Teams, and inquiries about images.

!> The current team's, if `team` is absent.
integer(c_intptr_t) function handle_of(team)
  type(prif_team_type), intent(in), optional :: team
  handle_of = 0
  if (.not. present(team)) then
    handle_of = cafetto_get_team(int(cafetto_current_team, c_int64_t))
  else if (associated(team%info)) then
    handle_of = transfer(c_loc(team%info), handle_of)
  end if
end function handle_of

subroutine define_team(team, handle)
  type(prif_team_type), intent(out) :: team
  integer(c_intptr_t), intent(in) :: handle
  call c_f_pointer(transfer(handle, c_null_ptr), team%info)
end subroutine define_team

function images_with(status, team) result(images)
  integer, intent(in) :: status
  type(prif_team_type), intent(in), optional :: team
  integer(c_int), allocatable :: images(:)
  integer(c_int64_t), allocatable :: found(:)
  integer(c_int64_t) :: count
  allocate (found(cafetto_num_images(handle_of(team))))
  call cafetto_list_images(int(status, c_int64_t), found, count, handle_of(team))
  images = int(found(:count), c_int)
end function images_with

subroutine prif_form_team(team_number, team, new_index, stat, errmsg, errmsg_alloc)
  integer(c_int64_t), intent(in) :: team_number
  type(prif_team_type), intent(out) :: team
  integer(c_int), intent(in), optional :: new_index
  include "status.inc"
  integer(c_int64_t), target :: index
  integer(c_int64_t), pointer :: wanted
  integer(c_intptr_t) :: handle
  handle = 0
  call widen(new_index, index, wanted)
  call cafetto_form_team(team_number, handle, wanted, stat, message)
  call define_team(team, handle)
  include "report.inc"
end subroutine prif_form_team

subroutine prif_change_team(team, stat, errmsg, errmsg_alloc)
  type(prif_team_type), intent(in) :: team
  include "status.inc"
  integer(c_intptr_t) :: before
  before = handle_of()
  call cafetto_change_team(handle_of(team), stat, message)
  if (handle_of() /= before) team_depth = team_depth + 1
  include "report.inc"
end subroutine prif_change_team

subroutine prif_end_team(stat, errmsg, errmsg_alloc)
  include "status.inc"
  call deallocate_teams_coarrays()
  call cafetto_end_team(stat, message)
  team_depth = team_depth - 1
  include "report.inc"
end subroutine prif_end_team

subroutine prif_get_team(level, team)
  integer(c_int), intent(in), optional :: level
  type(prif_team_type), intent(out) :: team
  integer(c_int64_t) :: wanted
  wanted = cafetto_current_team
  if (present(level)) then
    call require(level >= PRIF_PARENT_TEAM .and. level < 0, "no such level of team")
    if (level == PRIF_INITIAL_TEAM) wanted = cafetto_initial_team
    if (level == PRIF_PARENT_TEAM .and. team_depth > 0) wanted = cafetto_parent_team
  end if
  call define_team(team, cafetto_get_team(wanted))
end subroutine prif_get_team

subroutine prif_team_number(team, team_number)
  type(prif_team_type), intent(in), optional :: team
  integer(c_int64_t), intent(out) :: team_number
  team_number = cafetto_team_number(handle_of(team))
end subroutine prif_team_number

subroutine prif_num_images(num_images)
  integer(c_int), intent(out) :: num_images
  num_images = int(cafetto_num_images(), c_int)
end subroutine prif_num_images

subroutine prif_num_images_with_team(team, num_images)
  type(prif_team_type), intent(in) :: team
  integer(c_int), intent(out) :: num_images
  num_images = int(cafetto_num_images(handle_of(team)), c_int)
end subroutine prif_num_images_with_team

subroutine prif_num_images_with_team_number(team_number, num_images)
  integer(c_int64_t), intent(in) :: team_number
  integer(c_int), intent(out) :: num_images
  num_images = int(cafetto_num_images(team_number=team_number), c_int)
end subroutine prif_num_images_with_team_number

subroutine prif_this_image_no_coarray(team, this_image)
  type(prif_team_type), intent(in), optional :: team
  integer(c_int), intent(out) :: this_image
  this_image = int(cafetto_this_image(handle_of(team)), c_int)
end subroutine prif_this_image_no_coarray

subroutine prif_failed_images(team, failed_images)
  type(prif_team_type), intent(in), optional :: team
  integer(c_int), allocatable, intent(out) :: failed_images(:)
  failed_images = images_with(cafetto_stat_failed_image, team)
end subroutine prif_failed_images

subroutine prif_stopped_images(team, stopped_images)
  type(prif_team_type), intent(in), optional :: team
  integer(c_int), allocatable, intent(out) :: stopped_images(:)
  stopped_images = images_with(cafetto_stat_stopped_image, team)
end subroutine prif_stopped_images

impure elemental subroutine prif_image_status(image, team, image_status)
  integer(c_int), intent(in) :: image
  type(prif_team_type), intent(in), optional :: team
  integer(c_int), intent(out) :: image_status
  image_status = int(cafetto_image_status(int(image, c_int64_t), handle_of(team)), c_int)
  call convert(image_status)
end subroutine prif_image_status
