! Part of field_set.inc: the steps of the strategies that pack one message for each peer.

subroutine pack_and_send(self, stage)
  type(field_set), target, intent(inout) :: self
  type(halo_stage), intent(inout) :: stage
  real(wp), pointer, contiguous :: packed(:)
  integer(int64) :: at
  integer :: p, m

  call stage%link%begin_round()
  do p = 1, size(stage%paths%peers)
    associate (patches => stage%paths%sends(p)%patches)
      call c_f_pointer(stage%link%outgoing(p), packed, [stage%paths%sends(p)%length])
      at = 1
      do m = 1, size(patches)
        call pack_patch(self%values, self%lower, self%upper, patches(m), packed(at:))
        at = at + elements(patches(m))
      end do
    end associate
    call stage%link%send(p)
  end do
end subroutine pack_and_send

subroutine receive_and_unpack(self, stage)
  type(field_set), target, intent(inout) :: self
  type(halo_stage), intent(inout) :: stage
  real(wp), pointer, contiguous :: packed(:)
  integer(int64) :: at
  integer :: p, m

  call stage%link%await()
  do p = 1, size(stage%paths%peers)
    call stage%link%receive(p)
    associate (patches => stage%paths%receives(p)%patches)
      call c_f_pointer(stage%link%incoming(p), packed, [stage%paths%receives(p)%length])
      at = 1
      do m = 1, size(patches)
        call unpack_patch(self%values, self%lower, self%upper, patches(m), packed(at:))
        at = at + elements(patches(m))
      end do
    end associate
  end do
  call stage%link%end_round()
end subroutine receive_and_unpack
