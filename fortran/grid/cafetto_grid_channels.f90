!> Repeated exchanges of packed messages with fixed peers, by whichever library the strategy names.
!> Every image goes through each round:
!>
!>     call link%begin_round()
!>     for each peer p:  fill link%outgoing(p), then call link%send(p)
!>     call link%await()
!>     for each peer p:  call link%receive(p), then read link%incoming(p)
!>     call link%end_round()
module cafetto_grid_channels
  use, intrinsic :: iso_c_binding, only: c_bool, c_f_pointer, c_loc, c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64
  use cafetto_grid_buffer_pool, only: buffer_pool
  use cafetto_grid_mpi, only: grid_mpi_allocate, grid_mpi_free, grid_mpi_receive, grid_mpi_send, &
                              grid_mpi_wait, grid_window_close, grid_window_create, &
                              grid_window_free, grid_window_get, grid_window_memory, &
                              grid_window_open, grid_window_put, grid_window_release
  use cafetto_grid_shmem, only: grid_shmem_allocate, grid_shmem_free, grid_shmem_get, grid_shmem_put
  use cafetto_grid_strategy, only: comm, comm_buffered, comm_mpi, comm_mpi_rma, comm_sections, &
                                   comm_shmem, comm_shmem_sections, meet
  implicit none (type, external)
  private

  type :: packet
    integer(int64) :: words = 0
    integer(int64) :: offset = 0       !< in this image's slot
    integer(int64) :: peer_offset = 0  !< in the peer's
    integer :: request = 0
  end type packet

  !> The buffer has three slots. Peers access the first two by turns, so that coarrays and OpenSHMEM
  !> need only one synchronization a round. The third is this image's own.
  type, public :: channel
    private
    integer :: strategy = 0
    integer, allocatable :: peers(:)
    type(packet), allocatable :: sends(:), receives(:)
    integer(int64) :: slot_words = 0
    integer(int64) :: base = 0               !< of the buffer, in the pool or in `memory`
    integer(int64) :: outbox = 0, inbox = 0  !< this round's slots, the same on all images
    integer :: turn = 0, tag = 0
    integer(int64), pointer, contiguous :: memory(:) => null()
    type(c_ptr) :: window = c_null_ptr
  contains
    procedure, non_overridable :: create, destroy
    procedure, non_overridable :: begin_round, outgoing, send, await, receive, incoming, end_round
  end type channel

  integer, parameter :: slots = 3, word_bytes = 8, line_words = 8
  integer, parameter :: first_tag = 1024, last_tag = 32767  ! Lower tags are left to programs.
  integer :: next_tag = first_tag
  type(buffer_pool), target :: pool

contains

  !> Collective, and not while any channel is in a round. If A names B as a peer, B must name A,
  !> with the sizes swapped. A size may be 0. No image names itself, or another twice.
  subroutine create(self, peers, send_bytes, receive_bytes)
    class(channel), intent(inout) :: self
    integer, intent(in) :: peers(:)
    integer(int64), intent(in) :: send_bytes(:), receive_bytes(:)
    integer(int64) :: send_words, receive_words

    call self%destroy()
    self%strategy = comm%strategy
    if (comm%strategy == comm_sections) self%strategy = comm_buffered
    if (comm%strategy == comm_shmem_sections) self%strategy = comm_shmem
    self%peers = peers
    call lay_out(send_bytes, self%sends, send_words)
    call lay_out(receive_bytes, self%receives, receive_words)
    self%slot_words = max(send_words, receive_words) + line_words
    call co_max(self%slot_words)
    call learn_peer_offsets(self)
    call provide_buffer(self, slots * self%slot_words)
    self%turn = 0
    self%tag = next_tag
    next_tag = merge(first_tag, next_tag + 1, next_tag == last_tag)
  end subroutine create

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

  subroutine learn_peer_offsets(self)
    type(channel), intent(inout) :: self
    integer(int64), allocatable :: told(:, :)[:]
    integer(int64) :: mine(4)
    integer :: p, me, peer

    me = this_image()
    allocate (told(4, num_images())[*])
    told = -1
    sync all
    do p = 1, size(self%peers)
      peer = self%peers(p)
      mine = [self%receives(p)%offset, self%sends(p)%offset, &
              self%receives(p)%words, self%sends(p)%words]
      told(:, me)[peer] = mine
    end do
    sync all
    self%sends%peer_offset = told(1, self%peers)
    self%receives%peer_offset = told(2, self%peers)
    if (any(told(3, self%peers) /= self%sends%words) &
        .or. any(told(4, self%peers) /= self%receives%words)) then
      error stop "channel%create: two images disagree about the messages between them"
    end if
    deallocate (told)
  end subroutine learn_peer_offsets

  subroutine provide_buffer(self, words)
    type(channel), intent(inout) :: self
    integer(int64), intent(in) :: words
    self%base = 0
    select case (self%strategy)
    case (comm_mpi)
      call c_f_pointer(grid_mpi_allocate(words * word_bytes), self%memory, [words])
    case (comm_mpi_rma)
      self%window = grid_window_create(words * word_bytes, self%peers, size(self%peers), &
                                       logical(.not. comm%get, c_bool), &
                                       logical(comm%global_sync, c_bool))
      call c_f_pointer(grid_window_memory(self%window), self%memory, [words])
    case (comm_shmem)
      call c_f_pointer(grid_shmem_allocate(words * word_bytes), self%memory, [words])
    case default
      call pool%reserve(words, self%base)
    end select
  end subroutine provide_buffer

  !> Collective.
  subroutine destroy(self)
    class(channel), intent(inout) :: self
    if (self%strategy == comm_buffered) call pool%release()
    if (self%strategy == comm_mpi) call grid_mpi_free(c_loc(self%memory))
    if (self%strategy == comm_mpi_rma) call grid_window_free(self%window)
    if (self%strategy == comm_shmem) call grid_shmem_free(c_loc(self%memory))
    self%strategy = 0
  end subroutine destroy

  subroutine begin_round(self)
    class(channel), intent(inout) :: self
    integer :: p

    if (self%strategy == comm_buffered .or. self%strategy == comm_shmem) self%turn = 1 - self%turn
    self%outbox = self%base + self%slot_words * merge(self%turn, slots - 1, comm%get)
    self%inbox = self%base + self%slot_words * merge(slots - 1, self%turn, comm%get)
    if (self%strategy == comm_mpi_rma .and. .not. comm%get) call grid_window_open(self%window)
    if (self%strategy /= comm_mpi) return
    do p = 1, size(self%peers)
      if (self%receives(p)%words == 0) cycle
      self%receives(p)%request = grid_mpi_receive(incoming(self, p), &
                                                  self%receives(p)%words * word_bytes, &
                                                  self%peers(p), self%tag)
    end do
  end subroutine begin_round

  !> Where this round's message to the p-th peer is to be packed.
  type(c_ptr) function outgoing(self, p)
    class(channel), intent(in) :: self
    integer, intent(in) :: p
    outgoing = address(self, self%outbox + self%sends(p)%offset)
  end function outgoing

  type(c_ptr) function incoming(self, p)
    class(channel), intent(in) :: self
    integer, intent(in) :: p
    incoming = address(self, self%inbox + self%receives(p)%offset)
  end function incoming

  type(c_ptr) function address(self, position)
    type(channel), intent(in) :: self
    integer(int64), intent(in) :: position
    if (self%strategy == comm_buffered) then
      address = pool%address(position)
    else
      address = c_loc(self%memory(position + 1))
    end if
  end function address

  subroutine send(self, p)
    class(channel), intent(inout) :: self
    integer, intent(in) :: p
    associate (sent => self%sends(p))
      if (sent%words == 0) return
      if (self%strategy == comm_mpi) then
        sent%request = grid_mpi_send(outgoing(self, p), sent%words * word_bytes, self%peers(p), &
                                     self%tag)
      else if (.not. comm%get) then
        call put(self, self%inbox + sent%peer_offset, self%outbox + sent%offset, sent%words, &
                 self%peers(p))
      end if
    end associate
  end subroutine send

  subroutine await(self)
    class(channel), intent(inout) :: self
    integer :: p
    if (self%strategy == comm_mpi) return
    if (self%strategy /= comm_mpi_rma) call meet(self%peers)
    if (comm%get) then
      if (self%strategy == comm_mpi_rma) call grid_window_open(self%window)
      do p = 1, size(self%peers)
        if (self%receives(p)%words == 0) cycle
        call get(self, self%inbox + self%receives(p)%offset, &
                 self%outbox + self%receives(p)%peer_offset, self%receives(p)%words, self%peers(p))
      end do
    end if
    if (self%strategy == comm_mpi_rma) call grid_window_close(self%window)
  end subroutine await

  subroutine receive(self, p)
    class(channel), intent(inout) :: self
    integer, intent(in) :: p
    if (self%strategy /= comm_mpi .or. self%receives(p)%words == 0) return
    call grid_mpi_wait(self%receives(p)%request)
  end subroutine receive

  subroutine end_round(self)
    class(channel), intent(inout) :: self
    integer :: p
    if (self%strategy == comm_mpi_rma) call grid_window_release(self%window)
    if (self%strategy /= comm_mpi) return
    do p = 1, size(self%peers)
      if (self%sends(p)%words > 0) call grid_mpi_wait(self%sends(p)%request)
    end do
  end subroutine end_round

  subroutine put(self, to, from, words, image)
    type(channel), intent(in) :: self
    integer(int64), intent(in) :: to, from, words
    integer, intent(in) :: image
    select case (self%strategy)
    case (comm_mpi_rma)
      call grid_window_put(self%window, address(self, from), words * word_bytes, image, &
                           to * word_bytes)
    case (comm_shmem)
      call grid_shmem_put(address(self, to), address(self, from), words * word_bytes, image)
    case default
      call pool%move(to, from, words, image)
    end select
  end subroutine put

  subroutine get(self, to, from, words, image)
    type(channel), intent(in) :: self
    integer(int64), intent(in) :: to, from, words
    integer, intent(in) :: image
    select case (self%strategy)
    case (comm_mpi_rma)
      call grid_window_get(self%window, address(self, to), words * word_bytes, image, &
                           from * word_bytes)
    case (comm_shmem)
      call grid_shmem_get(address(self, to), address(self, from), words * word_bytes, image)
    case default
      call pool%move(to, from, words, image)
    end select
  end subroutine get

end module cafetto_grid_channels
