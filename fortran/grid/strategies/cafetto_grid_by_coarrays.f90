!> The strategies `buffered` and `sections`.
module cafetto_grid_by_coarrays
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid_buffer_pool, only: buffer_pool
  use cafetto_grid_options, only: comm
  use cafetto_grid_strategy_base, only: add, always, halo_strategy, in_coarray, in_component, &
                                        in_private_memory, minimum, slots
  implicit none (type, external)
  private

  !> Peers access two slots by turns, so that a round needs only one synchronization.
  type, extends(halo_strategy), public :: buffered_strategy
    private
    integer(int64) :: base = 0  !< of the buffer in the pool
    integer :: turn = 0
  contains
    procedure, nopass :: barrier, reduce, fields_home => buffered_home
    procedure :: provide_buffer, free_buffer, begin_round, send, await
  end type buffered_strategy

  type, extends(buffered_strategy), public :: sections_strategy
  contains
    procedure, nopass :: fields_home => sections_home, works_in_place => always
  end type sections_strategy

  type(buffer_pool), target :: pool

contains

  subroutine barrier()
    sync all
  end subroutine barrier

  subroutine reduce(values, operation)
    real(real64), contiguous, intent(inout) :: values(:)
    integer, intent(in) :: operation
    select case (operation)
    case (add)
      call co_sum(values)
    case (minimum)
      call co_min(values)
    case default
      call co_max(values)
    end select
  end subroutine reduce

  integer function buffered_home()
    buffered_home = merge(in_component, in_private_memory, comm%derived_type)
  end function buffered_home

  integer function sections_home()
    sections_home = merge(in_component, in_coarray, comm%derived_type)
  end function sections_home

  subroutine provide_buffer(self)
    class(buffered_strategy), intent(inout) :: self
    call pool%reserve(slots * self%slot_words, self%base)
  end subroutine provide_buffer

  subroutine free_buffer(self)
    class(buffered_strategy), intent(inout) :: self
    call pool%release()
    self%memory => null()
  end subroutine free_buffer

  subroutine begin_round(self)
    class(buffered_strategy), intent(inout) :: self
    self%memory => pool%local  ! It moves whenever another channel is made.
    self%turn = 1 - self%turn
    call self%use_slots(self%base, self%turn)
  end subroutine begin_round

  subroutine send(self, p)
    class(buffered_strategy), intent(inout) :: self
    integer, intent(in) :: p
    if (comm%get) return
    associate (sent => self%sends(p))
      call pool%put(self%inbox + sent%peer_offset, self%outbox + sent%offset, sent%words, &
                    self%peers(p))
    end associate
  end subroutine send

  subroutine await(self)
    class(buffered_strategy), intent(inout) :: self
    integer :: p
    call self%meet(self%peers)
    if (.not. comm%get) return
    do p = 1, size(self%peers)
      associate (received => self%receives(p))
        if (received%words == 0) cycle
        call pool%get(self%inbox + received%offset, self%outbox + received%peer_offset, &
                      received%words, self%peers(p))
      end associate
    end do
  end subroutine await

end module cafetto_grid_by_coarrays
