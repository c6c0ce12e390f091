!> Repeated exchanges of packed messages with fixed peers, by whichever library the strategy names.
!> Every image goes through each round:
!>
!>     call link%begin_round()
!>     for each peer p:  fill link%outgoing(p), then call link%send(p)
!>     call link%await()
!>     for each peer p:  call link%receive(p), then read link%incoming(p)
!>     call link%end_round()
module cafetto_grid_channels
  use, intrinsic :: iso_c_binding, only: c_ptr
  use, intrinsic :: iso_fortran_env, only: int64
  use cafetto_grid_strategy, only: strategy_in_force
  use cafetto_grid_strategy_base, only: halo_strategy, packet, word_bytes
  implicit none (type, external)
  private

  type, public :: channel
    private
    class(halo_strategy), allocatable :: carrier
  contains
    procedure, non_overridable :: create, destroy
    procedure, non_overridable :: begin_round, outgoing, send, await, receive, incoming, end_round
  end type channel

  integer, parameter :: line_words = 8

contains

  !> Collective, and not while any channel is in a round. If A names B as a peer, B must name A,
  !> with the sizes swapped. A size may be 0. No image names itself, or another twice.
  subroutine create(self, peers, send_bytes, receive_bytes)
    class(channel), intent(inout) :: self
    integer, intent(in) :: peers(:)
    integer(int64), intent(in) :: send_bytes(:), receive_bytes(:)
    class(halo_strategy), pointer :: strategy

    call self%destroy()
    strategy => strategy_in_force()
    allocate (self%carrier, mold=strategy)
    call connect(self%carrier, peers, send_bytes, receive_bytes)
  end subroutine create

  subroutine connect(carrier, peers, send_bytes, receive_bytes)
    class(halo_strategy), intent(inout) :: carrier
    integer, intent(in) :: peers(:)
    integer(int64), intent(in) :: send_bytes(:), receive_bytes(:)
    integer(int64) :: send_words, receive_words, slot_words

    carrier%peers = peers
    call lay_out(send_bytes, carrier%sends, send_words)
    call lay_out(receive_bytes, carrier%receives, receive_words)
    slot_words = max(send_words, receive_words) + line_words
    call co_max(slot_words)
    carrier%slot_words = slot_words
    call learn_peer_offsets(peers, carrier%sends, carrier%receives)
    call carrier%provide_buffer()
  end subroutine connect

  !> Every message starts on a cache line of its own.
  pure subroutine lay_out(bytes, packets, total)
    integer(int64), intent(in) :: bytes(:)
    type(packet), allocatable, intent(out) :: packets(:)
    integer(int64), intent(out) :: total
    integer :: p
    allocate (packets(size(bytes)))
    total = 0
    do p = 1, size(bytes)
      packets(p)%words = (bytes(p) + word_bytes - 1) / word_bytes
      packets(p)%offset = total
      total = total + (packets(p)%words + line_words - 1) / line_words * line_words
    end do
  end subroutine lay_out

  subroutine learn_peer_offsets(peers, sends, receives)
    integer, intent(in) :: peers(:)
    type(packet), intent(inout) :: sends(:), receives(:)
    integer(int64), allocatable :: told(:, :)[:]
    integer(int64) :: mine(4)
    integer :: p, me, peer

    me = this_image()
    allocate (told(4, num_images())[*])
    told = -1
    sync all
    do p = 1, size(peers)
      peer = peers(p)
      mine = [receives(p)%offset, sends(p)%offset, receives(p)%words, sends(p)%words]
      told(:, me)[peer] = mine
    end do
    sync all
    sends%peer_offset = told(1, peers)
    receives%peer_offset = told(2, peers)
    if (any(told(3, peers) /= sends%words) .or. any(told(4, peers) /= receives%words)) then
      error stop "channel%create: two images disagree about the messages between them"
    end if
    deallocate (told)
  end subroutine learn_peer_offsets

  !> Collective.
  subroutine destroy(self)
    class(channel), intent(inout) :: self
    if (.not. allocated(self%carrier)) return
    call self%carrier%free_buffer()
    deallocate (self%carrier)
  end subroutine destroy

  subroutine begin_round(self)
    class(channel), intent(inout) :: self
    call self%carrier%begin_round()
  end subroutine begin_round

  !> Where this round's message to the p-th peer is to be packed.
  type(c_ptr) function outgoing(self, p)
    class(channel), intent(in) :: self
    integer, intent(in) :: p
    outgoing = self%carrier%outgoing(p)
  end function outgoing

  subroutine send(self, p)
    class(channel), intent(inout) :: self
    integer, intent(in) :: p
    if (self%carrier%sends(p)%words > 0) call self%carrier%send(p)
  end subroutine send

  subroutine await(self)
    class(channel), intent(inout) :: self
    call self%carrier%await()
  end subroutine await

  subroutine receive(self, p)
    class(channel), intent(inout) :: self
    integer, intent(in) :: p
    if (self%carrier%receives(p)%words > 0) call self%carrier%receive(p)
  end subroutine receive

  type(c_ptr) function incoming(self, p)
    class(channel), intent(in) :: self
    integer, intent(in) :: p
    incoming = self%carrier%incoming(p)
  end function incoming

  subroutine end_round(self)
    class(channel), intent(inout) :: self
    call self%carrier%end_round()
  end subroutine end_round

end module cafetto_grid_channels
