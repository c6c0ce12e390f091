!> The strategies `shmem` and `shmem-sections`.
module cafetto_grid_by_shmem
  use, intrinsic :: iso_c_binding, only: c_bool, c_f_pointer, c_loc
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid_options, only: comm
  use cafetto_grid_shmem, only: grid_shmem_allocate, grid_shmem_barrier, grid_shmem_built, &
                                grid_shmem_free, grid_shmem_get, grid_shmem_meet, grid_shmem_put, &
                                grid_shmem_reduce, grid_shmem_start, grid_shmem_stop
  use cafetto_grid_strategy_base, only: always, halo_strategy, in_symmetric_heap, slots, word_bytes
  implicit none (type, external)
  private

  !> Peers access two slots by turns, so that a round needs only one synchronization.
  type, extends(halo_strategy), public :: shmem_strategy
    private
    integer :: turn = 0
  contains
    procedure, nopass :: is_built, start => start_shmem, stop => stop_shmem, barrier, meet, reduce
    procedure :: provide_buffer, free_buffer, begin_round, send, await
  end type shmem_strategy

  type, extends(shmem_strategy), public :: shmem_sections_strategy
  contains
    procedure, nopass :: fields_home => symmetric_home, works_in_place => always
  end type shmem_sections_strategy

  logical :: started = .false.

contains

  logical function is_built()
    is_built = grid_shmem_built()
  end function is_built

  logical function start_shmem() result(matches)
    matches = .true.
    if (.not. started) matches = grid_shmem_start(this_image(), num_images())
    started = .true.
  end function start_shmem

  subroutine stop_shmem()
    if (started) call grid_shmem_stop()
    started = .false.
  end subroutine stop_shmem

  subroutine barrier()
    call grid_shmem_barrier()
  end subroutine barrier

  subroutine meet(peers)
    integer, contiguous, intent(in) :: peers(:)
    if (comm%global_sync) then
      call grid_shmem_barrier()
    else
      call grid_shmem_meet(peers, size(peers), logical(comm%shmem_quiet, c_bool), &
                           logical(comm%shmem_poll, c_bool))
    end if
  end subroutine meet

  subroutine reduce(values, operation)
    real(real64), contiguous, intent(inout) :: values(:)
    integer, intent(in) :: operation
    call grid_shmem_reduce(values, size(values), operation)
  end subroutine reduce

  integer function symmetric_home()
    symmetric_home = in_symmetric_heap
  end function symmetric_home

  subroutine provide_buffer(self)
    class(shmem_strategy), intent(inout) :: self
    call c_f_pointer(grid_shmem_allocate(slots * self%slot_words * word_bytes), self%memory, &
                     [slots * self%slot_words])
  end subroutine provide_buffer

  subroutine free_buffer(self)
    class(shmem_strategy), intent(inout) :: self
    call grid_shmem_free(c_loc(self%memory))
  end subroutine free_buffer

  subroutine begin_round(self)
    class(shmem_strategy), intent(inout) :: self
    self%turn = 1 - self%turn
    call self%use_slots(0_int64, self%turn)
  end subroutine begin_round

  subroutine send(self, p)
    class(shmem_strategy), intent(inout) :: self
    integer, intent(in) :: p
    if (comm%get) return
    call grid_shmem_put(self%address(self%inbox + self%sends(p)%peer_offset), self%outgoing(p), &
                        self%sends(p)%words * word_bytes, self%peers(p))
  end subroutine send

  subroutine await(self)
    class(shmem_strategy), intent(inout) :: self
    integer :: p
    call meet(self%peers)
    if (.not. comm%get) return
    do p = 1, size(self%peers)
      if (self%receives(p)%words == 0) cycle
      call grid_shmem_get(self%incoming(p), &
                          self%address(self%outbox + self%receives(p)%peer_offset), &
                          self%receives(p)%words * word_bytes, self%peers(p))
    end do
  end subroutine await

end module cafetto_grid_by_shmem
