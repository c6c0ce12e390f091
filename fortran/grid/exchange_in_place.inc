! Part of field_set.inc: the strategies that copy from field to field.

subroutine open_in_place(self, stage)
  type(field_set), target, intent(inout) :: self
  type(halo_stage), intent(in) :: stage
  integer :: p

  if (comm%get) call meet(stage%paths%peers)
  do p = 1, size(stage%paths%peers)
    if (comm%get) then
      call move_patches(self, stage%paths%receives(p)%patches, stage%paths%peers(p))
    else
      call move_patches(self, stage%paths%sends(p)%patches, stage%paths%peers(p))
    end if
  end do
end subroutine open_in_place

subroutine move_patches(self, patches, image)
  type(field_set), target, intent(inout) :: self
  type(patch), intent(in) :: patches(:)
  integer, intent(in) :: image
  integer :: m, a(4), b(4), c(4), d(4)

  do m = 1, size(patches)
    a = patches(m)%to
    b = a + patches(m)%extent - 1
    c = patches(m)%from
    d = c + patches(m)%extent - 1
    if (comm%strategy == comm_shmem_sections) then
      call move_symmetric_patch(self, patches(m), image)
    else if (comm%derived_type .and. comm%get) then
      self%values(a(1):b(1), a(2):b(2), a(3):b(3), a(4):b(4)) = &
        self%whole[image]%fields(c(1):d(1), c(2):d(2), c(3):d(3), c(4):d(4))
    else if (comm%derived_type) then
      self%whole[image]%fields(a(1):b(1), a(2):b(2), a(3):b(3), a(4):b(4)) = &
        self%values(c(1):d(1), c(2):d(2), c(3):d(3), c(4):d(4))
    else if (comm%get) then
      self%values(a(1):b(1), a(2):b(2), a(3):b(3), a(4):b(4)) = &
        self%fields(c(1):d(1), c(2):d(2), c(3):d(3), c(4):d(4))[image]
    else
      self%fields(a(1):b(1), a(2):b(2), a(3):b(3), a(4):b(4))[image] = &
        self%values(c(1):d(1), c(2):d(2), c(3):d(3), c(4):d(4))
    end if
  end do
end subroutine move_patches

subroutine move_symmetric_patch(self, piece, image)
  type(field_set), intent(in) :: self
  type(patch), intent(in) :: piece
  integer, intent(in) :: image
  associate (a => piece%to, c => piece%from)
    call grid_shmem_copy_patch(c_loc(self%values(a(1), a(2), a(3), a(4))), &
                               c_loc(self%values(c(1), c(2), c(3), c(4))), piece%extent, &
                               shape(self%values), element_bytes, image, &
                               logical(.not. comm%get, c_bool))
  end associate
end subroutine move_symmetric_patch
