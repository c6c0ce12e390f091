! Part of field_set.inc: the steps of the strategies that copy from field to field.

!> Around an exchange: the peers have done with their old halos, or have fetched this image's cells.
subroutine meet_all_peers(self, plan)
  type(field_set), intent(in) :: self
  type(halo_plan), intent(in) :: plan
  if (.not. plan%alternating) call self%strategy%meet(plan%peers)
end subroutine meet_all_peers

subroutine put_stage(self, stage)
  type(field_set), target, intent(inout) :: self
  type(halo_stage), intent(inout) :: stage
  call move_messages(self, stage%paths%sends, stage%paths%peers)
end subroutine put_stage

subroutine await_puts(self, stage)
  type(field_set), target, intent(inout) :: self
  type(halo_stage), intent(inout) :: stage
  call self%strategy%meet(stage%paths%peers)
end subroutine await_puts

subroutine get_stage(self, stage)
  type(field_set), target, intent(inout) :: self
  type(halo_stage), intent(inout) :: stage
  call self%strategy%meet(stage%paths%peers)
  call move_messages(self, stage%paths%receives, stage%paths%peers)
end subroutine get_stage

subroutine move_messages(self, messages, peers)
  type(field_set), target, intent(inout) :: self
  type(message), allocatable, intent(in) :: messages(:)
  integer, allocatable, intent(in) :: peers(:)
  integer :: p, m
  do p = 1, size(peers)
    do m = 1, size(messages(p)%patches)
      call self%move(self, messages(p)%patches(m), peers(p))
    end do
  end do
end subroutine move_messages
