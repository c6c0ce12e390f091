!> What a strategy is. Each is one type. Its NOPASS bindings serve the whole program, and an object
!> of it carries the packed messages of one channel.
module cafetto_grid_strategy_base
  use, intrinsic :: iso_c_binding, only: c_loc, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid_options, only: comm
  implicit none (type, external)
  private
  public :: always, never

  integer, parameter, public :: word_bytes = 8
  integer, parameter, public :: add = 1, minimum = 2, maximum = 3
  !> Where a field set keeps its values.
  integer, parameter, public :: in_private_memory = 1, in_coarray = 2, in_component = 3, &
                                in_symmetric_heap = 4
  !> Peers access the first two slots of a buffer, and the third is this image's own.
  integer, parameter, public :: slots = 3

  type, public :: packet
    integer(int64) :: words = 0
    integer(int64) :: offset = 0       !< in this image's slot
    integer(int64) :: peer_offset = 0  !< in the peer's
  end type packet

  type, abstract, public :: halo_strategy
    integer, allocatable :: peers(:)
    type(packet), allocatable :: sends(:), receives(:)
    integer(int64) :: slot_words = 0
    integer(int64) :: outbox = 0, inbox = 0  !< this round's slots, the same on all images
    integer(int64), pointer, contiguous :: memory(:) => null()  !< which positions count from 0
  contains
    procedure, nopass :: is_built => always
    !> Collective. Starts the library once. False unless image i is its rank i - 1.
    procedure, nopass :: start => always
    procedure, nopass :: stop => nothing_to_stop
    procedure(collective), deferred, nopass :: barrier
    !> Orders one-sided accesses between this image and its peers. Every image must call it, since
    !> the options may ask for a barrier.
    procedure, nopass :: meet => meet_as_images
    procedure(reduction), deferred, nopass :: reduce
    procedure, nopass :: fields_home => private_home
    !> Whether halos travel from field to field, without a channel.
    procedure, nopass :: works_in_place => never

    !> Collective. The buffer has `slots` times `slot_words`.
    procedure(step), deferred :: provide_buffer, free_buffer
    !> A round, as cafetto_grid_channels describes it. No empty message is sent or received.
    procedure(step), deferred :: begin_round
    procedure(step_for_peer), deferred :: send
    procedure :: await => no_step
    procedure :: receive => no_step_for_peer
    procedure :: end_round => no_step

    procedure, non_overridable :: use_slots, address, outgoing, incoming
  end type halo_strategy

  abstract interface
    subroutine collective()
      implicit none (type, external)
    end subroutine collective

    subroutine reduction(values, operation)
      import :: real64
      implicit none (type, external)
      real(real64), contiguous, intent(inout) :: values(:)
      integer, intent(in) :: operation
    end subroutine reduction

    subroutine step(self)
      import :: halo_strategy
      implicit none (type, external)
      class(halo_strategy), intent(inout) :: self
    end subroutine step

    subroutine step_for_peer(self, p)
      import :: halo_strategy
      implicit none (type, external)
      class(halo_strategy), intent(inout) :: self
      integer, intent(in) :: p
    end subroutine step_for_peer
  end interface

contains

  logical function always()
    always = .true.
  end function always

  logical function never()
    never = .false.
  end function never

  subroutine nothing_to_stop()
  end subroutine nothing_to_stop

  subroutine meet_as_images(peers)
    integer, contiguous, intent(in) :: peers(:)
    if (comm%global_sync) then
      sync all
    else if (size(peers) > 0) then
      sync images (peers)
    end if
  end subroutine meet_as_images

  integer function private_home()
    private_home = in_private_memory
  end function private_home

  subroutine no_step(self)
    class(halo_strategy), intent(inout) :: self
    associate (unused => self%outbox)
    end associate
  end subroutine no_step

  subroutine no_step_for_peer(self, p)
    class(halo_strategy), intent(inout) :: self
    integer, intent(in) :: p
    associate (unused => self%peers(p))
    end associate
  end subroutine no_step_for_peer

  !> Peers will access slot `exposed`, 0 or 1, of the buffer that starts at `base`.
  subroutine use_slots(self, base, exposed)
    class(halo_strategy), intent(inout) :: self
    integer(int64), intent(in) :: base
    integer, intent(in) :: exposed
    self%outbox = base + self%slot_words * merge(exposed, slots - 1, comm%get)
    self%inbox = base + self%slot_words * merge(slots - 1, exposed, comm%get)
  end subroutine use_slots

  type(c_ptr) function address(self, position)
    class(halo_strategy), intent(in) :: self
    integer(int64), intent(in) :: position
    address = c_loc(self%memory(position + 1))
  end function address

  type(c_ptr) function outgoing(self, p)
    class(halo_strategy), intent(in) :: self
    integer, intent(in) :: p
    outgoing = address(self, self%outbox + self%sends(p)%offset)
  end function outgoing

  type(c_ptr) function incoming(self, p)
    class(halo_strategy), intent(in) :: self
    integer, intent(in) :: p
    incoming = address(self, self%inbox + self%receives(p)%offset)
  end function incoming

end module cafetto_grid_strategy_base
