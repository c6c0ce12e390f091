!> The strategies `mpi` and `mpi-rma`.
module cafetto_grid_by_mpi
  use, intrinsic :: iso_c_binding, only: c_bool, c_f_pointer, c_loc, c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid_mpi, only: grid_mpi_allocate, grid_mpi_barrier, grid_mpi_built, grid_mpi_free, &
                              grid_mpi_receive, grid_mpi_reduce, grid_mpi_send, grid_mpi_start, &
                              grid_mpi_stop, grid_mpi_wait, grid_window_close, grid_window_create, &
                              grid_window_free, grid_window_get, grid_window_memory, &
                              grid_window_open, grid_window_put, grid_window_release
  use cafetto_grid_options, only: comm
  use cafetto_grid_strategy_base, only: halo_strategy, slots, word_bytes
  implicit none (type, external)
  private

  type, abstract, extends(halo_strategy) :: mpi_library
  contains
    procedure, nopass :: is_built, start => start_mpi, stop => stop_mpi, barrier, reduce
  end type mpi_library

  !> Non-blocking messages, with the receives posted first.
  type, extends(mpi_library), public :: mpi_strategy
    private
    integer :: tag = 0
    integer, allocatable :: sending(:), receiving(:)  !< requests
  contains
    procedure :: provide_buffer => provide_memory, free_buffer => free_memory
    procedure :: begin_round => post_receives, send => post_send
    procedure :: receive => wait_for_receive, end_round => wait_for_sends
  end type mpi_strategy

  !> Puts or gets in one epoch of a window.
  type, extends(mpi_library), public :: mpi_rma_strategy
    private
    type(c_ptr) :: window = c_null_ptr
  contains
    procedure :: provide_buffer => provide_window, free_buffer => free_window
    procedure :: begin_round => open_for_puts, send => put
    procedure :: await => get_and_close, end_round => release_window
  end type mpi_rma_strategy

  integer, parameter :: first_tag = 1024, last_tag = 32767  ! Lower tags are left to programs.
  integer :: next_tag = first_tag
  logical :: started = .false.

contains

  logical function is_built()
    is_built = grid_mpi_built()
  end function is_built

  logical function start_mpi() result(matches)
    matches = .true.
    if (.not. started) matches = grid_mpi_start(this_image(), num_images())
    started = .true.
  end function start_mpi

  subroutine stop_mpi()
    if (started) call grid_mpi_stop()
    started = .false.
  end subroutine stop_mpi

  subroutine barrier()
    call grid_mpi_barrier()
  end subroutine barrier

  subroutine reduce(values, operation)
    real(real64), contiguous, intent(inout) :: values(:)
    integer, intent(in) :: operation
    call grid_mpi_reduce(values, size(values), operation)
  end subroutine reduce

  subroutine provide_memory(self)
    class(mpi_strategy), intent(inout) :: self
    call c_f_pointer(grid_mpi_allocate(slots * self%slot_words * word_bytes), self%memory, &
                     [slots * self%slot_words])
    call self%use_slots(0_int64, 0)
    allocate (self%sending(size(self%peers)), self%receiving(size(self%peers)))
    self%tag = next_tag
    next_tag = merge(first_tag, next_tag + 1, next_tag == last_tag)
  end subroutine provide_memory

  subroutine free_memory(self)
    class(mpi_strategy), intent(inout) :: self
    call grid_mpi_free(c_loc(self%memory))
  end subroutine free_memory

  subroutine post_receives(self)
    class(mpi_strategy), intent(inout) :: self
    integer :: p
    do p = 1, size(self%peers)
      if (self%receives(p)%words == 0) cycle
      self%receiving(p) = grid_mpi_receive(self%incoming(p), self%receives(p)%words * word_bytes, &
                                           self%peers(p), self%tag)
    end do
  end subroutine post_receives

  subroutine post_send(self, p)
    class(mpi_strategy), intent(inout) :: self
    integer, intent(in) :: p
    self%sending(p) = grid_mpi_send(self%outgoing(p), self%sends(p)%words * word_bytes, &
                                    self%peers(p), self%tag)
  end subroutine post_send

  subroutine wait_for_receive(self, p)
    class(mpi_strategy), intent(inout) :: self
    integer, intent(in) :: p
    call grid_mpi_wait(self%receiving(p))
  end subroutine wait_for_receive

  subroutine wait_for_sends(self)
    class(mpi_strategy), intent(inout) :: self
    integer :: p
    do p = 1, size(self%peers)
      if (self%sends(p)%words > 0) call grid_mpi_wait(self%sending(p))
    end do
  end subroutine wait_for_sends

  subroutine provide_window(self)
    class(mpi_rma_strategy), intent(inout) :: self
    self%window = grid_window_create(slots * self%slot_words * word_bytes, self%peers, &
                                     size(self%peers), logical(.not. comm%get, c_bool), &
                                     logical(comm%global_sync, c_bool))
    call c_f_pointer(grid_window_memory(self%window), self%memory, [slots * self%slot_words])
    call self%use_slots(0_int64, 0)
  end subroutine provide_window

  subroutine free_window(self)
    class(mpi_rma_strategy), intent(inout) :: self
    call grid_window_free(self%window)
  end subroutine free_window

  subroutine open_for_puts(self)
    class(mpi_rma_strategy), intent(inout) :: self
    if (.not. comm%get) call grid_window_open(self%window)
  end subroutine open_for_puts

  subroutine put(self, p)
    class(mpi_rma_strategy), intent(inout) :: self
    integer, intent(in) :: p
    if (comm%get) return
    call grid_window_put(self%window, self%outgoing(p), self%sends(p)%words * word_bytes, &
                         self%peers(p), (self%inbox + self%sends(p)%peer_offset) * word_bytes)
  end subroutine put

  subroutine get_and_close(self)
    class(mpi_rma_strategy), intent(inout) :: self
    integer :: p
    if (comm%get) then
      call grid_window_open(self%window)
      do p = 1, size(self%peers)
        if (self%receives(p)%words == 0) cycle
        call grid_window_get(self%window, self%incoming(p), self%receives(p)%words * word_bytes, &
                             self%peers(p), &
                             (self%outbox + self%receives(p)%peer_offset) * word_bytes)
      end do
    end if
    call grid_window_close(self%window)
  end subroutine get_and_close

  subroutine release_window(self)
    class(mpi_rma_strategy), intent(inout) :: self
    call grid_window_release(self%window)
  end subroutine release_window

end module cafetto_grid_by_mpi
