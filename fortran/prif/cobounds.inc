! Cobounds and cosubscripts.

function lower_cobounds(handle) result(lower)
  type(prif_coarray_handle), intent(in) :: handle
  integer(c_int64_t), allocatable :: lower(:)
  type(coarray_view), pointer :: view
  view => view_of(handle)
  lower = view%lower
end function lower_cobounds

!> In the current team.
function coextents(handle) result(extents)
  type(prif_coarray_handle), intent(in) :: handle
  integer(c_int64_t), allocatable :: extents(:)
  type(coarray_view), pointer :: view
  view => view_of(handle)
  extents = [view%extents, (cafetto_num_images() - 1) / product(view%extents) + 1]
end function coextents

function cosubscripts_of(handle, image) result(cosubscripts)
  type(prif_coarray_handle), intent(in) :: handle
  integer(c_int64_t), intent(in) :: image
  integer(c_int64_t), allocatable :: cosubscripts(:)
  type(coarray_view), pointer :: view
  integer :: d
  view => view_of(handle)
  cosubscripts = [((image - 1) / product(view%extents(:d - 1)), d = 1, size(view%lower))]
  d = size(view%extents)
  cosubscripts(:d) = mod(cosubscripts(:d), view%extents)
  cosubscripts = cosubscripts + view%lower
end function cosubscripts_of

!> 0 if the cosubscripts name none of so many images.
integer(c_int64_t) function image_at(handle, cosubscripts, images) result(image)
  type(prif_coarray_handle), intent(in) :: handle
  integer(c_int64_t), intent(in) :: cosubscripts(:), images
  type(coarray_view), pointer :: view
  integer :: d

  view => view_of(handle)
  call require(size(cosubscripts) == size(view%lower), "the cosubscripts do not match the corank")
  image = 0
  if (any(cosubscripts < view%lower)) return
  d = size(view%extents)
  if (any(cosubscripts(:d) - view%lower(:d) >= view%extents)) return
  do d = size(cosubscripts), 1, -1
    if (image < images) image = image + (cosubscripts(d) - view%lower(d))
    if (image < images .and. d > 1) image = image * view%extents(d - 1)
  end do
  image = merge(image + 1, 0_c_int64_t, image < images)
end function image_at

integer(c_int64_t) function element(values, dim)
  integer(c_int64_t), intent(in) :: values(:)
  integer(c_int), intent(in) :: dim
  call require(dim >= 1 .and. dim <= size(values), "DIM is no codimension")
  element = values(dim)
end function element

subroutine prif_lcobound_no_dim(coarray_handle, lcobounds)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_int64_t), intent(out) :: lcobounds(:)
  lcobounds = lower_cobounds(coarray_handle)
end subroutine prif_lcobound_no_dim

subroutine prif_lcobound_with_dim(coarray_handle, dim, lcobound)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_int), intent(in) :: dim
  integer(c_int64_t), intent(out) :: lcobound
  lcobound = element(lower_cobounds(coarray_handle), dim)
end subroutine prif_lcobound_with_dim

subroutine prif_ucobound_no_dim(coarray_handle, ucobounds)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_int64_t), intent(out) :: ucobounds(:)
  ucobounds = lower_cobounds(coarray_handle) + coextents(coarray_handle) - 1
end subroutine prif_ucobound_no_dim

subroutine prif_ucobound_with_dim(coarray_handle, dim, ucobound)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_int), intent(in) :: dim
  integer(c_int64_t), intent(out) :: ucobound
  ucobound = element(lower_cobounds(coarray_handle) + coextents(coarray_handle) - 1, dim)
end subroutine prif_ucobound_with_dim

subroutine prif_coshape(coarray_handle, sizes)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_size_t), intent(out) :: sizes(:)
  sizes = coextents(coarray_handle)
end subroutine prif_coshape

subroutine prif_this_image_with_coarray(coarray_handle, team, cosubscripts)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  type(prif_team_type), intent(in), optional :: team
  integer(c_int64_t), intent(out) :: cosubscripts(:)
  cosubscripts = cosubscripts_of(coarray_handle, cafetto_this_image(handle_of(team)))
end subroutine prif_this_image_with_coarray

subroutine prif_this_image_with_dim(coarray_handle, dim, team, cosubscript)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_int), intent(in) :: dim
  type(prif_team_type), intent(in), optional :: team
  integer(c_int64_t), intent(out) :: cosubscript
  cosubscript = element(cosubscripts_of(coarray_handle, cafetto_this_image(handle_of(team))), &
      dim)
end subroutine prif_this_image_with_dim

subroutine prif_image_index(coarray_handle, sub, image_index)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_int64_t), intent(in) :: sub(:)
  integer(c_int), intent(out) :: image_index
  image_index = int(image_at(coarray_handle, sub, cafetto_num_images()), c_int)
end subroutine prif_image_index

subroutine prif_image_index_with_team(coarray_handle, sub, team, image_index)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_int64_t), intent(in) :: sub(:)
  type(prif_team_type), intent(in) :: team
  integer(c_int), intent(out) :: image_index
  image_index = int(image_at(coarray_handle, sub, cafetto_num_images(handle_of(team))), c_int)
end subroutine prif_image_index_with_team

subroutine prif_image_index_with_team_number(coarray_handle, sub, team_number, image_index)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_int64_t), intent(in) :: sub(:), team_number
  integer(c_int), intent(out) :: image_index
  image_index = int(image_at(coarray_handle, sub, cafetto_num_images(team_number=team_number)), &
      c_int)
end subroutine prif_image_index_with_team_number

subroutine prif_initial_team_index(coarray_handle, sub, initial_team_index, stat)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_int64_t), intent(in) :: sub(:)
  integer(c_int), intent(out) :: initial_team_index
  integer(c_int), intent(out), optional :: stat
  integer(c_int64_t) :: image
  image = image_at(coarray_handle, sub, cafetto_num_images())
  initial_team_index = int(cafetto_initial_image(image, stat=stat), c_int)
  call convert(stat)
end subroutine prif_initial_team_index

subroutine prif_initial_team_index_with_team(coarray_handle, sub, team, initial_team_index, &
    stat)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_int64_t), intent(in) :: sub(:)
  type(prif_team_type), intent(in) :: team
  integer(c_int), intent(out) :: initial_team_index
  integer(c_int), intent(out), optional :: stat
  integer(c_int64_t) :: image
  image = image_at(coarray_handle, sub, cafetto_num_images(handle_of(team)))
  initial_team_index = int(cafetto_initial_image(image, handle_of(team), stat=stat), c_int)
  call convert(stat)
end subroutine prif_initial_team_index_with_team

subroutine prif_initial_team_index_with_team_number(coarray_handle, sub, team_number, &
    initial_team_index, stat)
  type(prif_coarray_handle), intent(in) :: coarray_handle
  integer(c_int64_t), intent(in) :: sub(:), team_number
  integer(c_int), intent(out) :: initial_team_index
  integer(c_int), intent(out), optional :: stat
  integer(c_int64_t) :: image
  image = image_at(coarray_handle, sub, cafetto_num_images(team_number=team_number))
  initial_team_index = int(cafetto_initial_image(image, team_number=team_number, stat=stat), &
      c_int)
  call convert(stat)
end subroutine prif_initial_team_index_with_team_number
