!> One coarray that holds the buffers of all channels, so that a channel is an ordinary object that
!> can live in an array. Positions count 64-bit words from 0.
module cafetto_grid_buffer_pool
  use, intrinsic :: iso_fortran_env, only: int64
  use cafetto_grid_options, only: comm
  implicit none (type, external)
  private

  type :: chunk
    integer(int64), allocatable :: words(:)
  end type chunk

  type, public :: buffer_pool
    private
    integer(int64), allocatable :: words(:)[:]
    type(chunk), allocatable :: whole[:]  !< instead of `words`, with the derived-type option
    integer(int64), pointer, contiguous, public :: local(:) => null()
    integer(int64) :: reserved = 0
    integer :: users = 0
  contains
    procedure, non_overridable :: reserve
    procedure, non_overridable :: release
    procedure, non_overridable :: put
    procedure, non_overridable :: get
  end type buffer_pool

contains

  !> Collective. The pool moves and loses its contents, so no round may be under way.
  subroutine reserve(self, words, position)
    class(buffer_pool), target, intent(inout) :: self
    integer(int64), intent(in) :: words
    integer(int64), intent(out) :: position

    call free_storage(self)
    position = self%reserved
    self%reserved = self%reserved + words
    self%users = self%users + 1
    if (comm%derived_type) then
      allocate (self%whole[*])
      allocate (self%whole%words(self%reserved))
      self%local => self%whole%words
      sync all
    else
      allocate (self%words(self%reserved)[*])
      self%local => self%words
    end if
  end subroutine reserve

  !> Collective. The memory is returned when its last user has gone.
  subroutine release(self)
    class(buffer_pool), intent(inout) :: self
    self%users = self%users - 1
    if (self%users > 0) return
    call free_storage(self)
    self%reserved = 0
  end subroutine release

  subroutine free_storage(self)
    type(buffer_pool), intent(inout) :: self
    sync all
    if (allocated(self%words)) deallocate (self%words)
    if (allocated(self%whole)) deallocate (self%whole)
    self%local => null()
  end subroutine free_storage

  subroutine put(self, to, from, words, image)
    class(buffer_pool), target, intent(inout) :: self
    integer(int64), intent(in) :: to, from, words
    integer, intent(in) :: image
    if (comm%derived_type) then
      self%whole[image]%words(to + 1:to + words) = self%local(from + 1:from + words)
    else
      self%words(to + 1:to + words)[image] = self%local(from + 1:from + words)
    end if
  end subroutine put

  subroutine get(self, to, from, words, image)
    class(buffer_pool), target, intent(inout) :: self
    integer(int64), intent(in) :: to, from, words
    integer, intent(in) :: image
    if (comm%derived_type) then
      self%local(to + 1:to + words) = self%whole[image]%words(from + 1:from + words)
    else
      self%local(to + 1:to + words) = self%words(from + 1:from + words)[image]
    end if
  end subroutine get

end module cafetto_grid_buffer_pool
