!> The program's choice of how to communicate, and the synchronization that goes with it.
module cafetto_grid_strategy
  use, intrinsic :: iso_c_binding, only: c_bool
  use cafetto_grid_mpi, only: grid_mpi_barrier, grid_mpi_built, grid_mpi_start, grid_mpi_stop
  use cafetto_grid_shmem, only: grid_shmem_barrier, grid_shmem_built, grid_shmem_meet, &
                                grid_shmem_start, grid_shmem_stop
  implicit none (type, external)
  private
  public :: strategy_named, strategy_built, start_communication, stop_communication
  public :: uses_mpi, uses_shmem, in_place, meet, barrier

  integer, parameter, public :: comm_sections = 1, comm_buffered = 2, comm_mpi = 3, &
                                comm_mpi_rma = 4, comm_shmem = 5, comm_shmem_sections = 6
  character(14), parameter, public :: strategy_names(6) = [character(14) :: &
    "sections", "buffered", "mpi", "mpi-rma", "shmem", "shmem-sections"]

  !> A strategy ignores the options that do not apply to it.
  type, public :: comm_options
    integer :: strategy = comm_sections
    logical :: get = .false.           !< fetch halos instead of putting them
    logical :: global_sync = .false.   !< synchronize all images instead of neighbours
    logical :: pass_corners = .false.  !< one axis after another instead of diagonal messages
    logical :: derived_type = .false.  !< fields are components of a coarray, not coarrays
    logical :: shmem_quiet = .false.   !< shmem_quiet instead of shmem_fence
    logical :: shmem_poll = .false.    !< poll a volatile flag instead of shmem_wait_until
  end type comm_options

  !> The options in force.
  type(comm_options), public, protected :: comm

  logical :: mpi_started = .false., shmem_started = .false.

contains

  !> 0 if there is none.
  pure integer function strategy_named(name) result(strategy)
    character(*), intent(in) :: name
    do strategy = size(strategy_names), 1, -1
      if (strategy_names(strategy) == name) return
    end do
  end function strategy_named

  logical function strategy_built(strategy)
    integer, intent(in) :: strategy
    select case (strategy)
    case (comm_mpi, comm_mpi_rma)
      strategy_built = grid_mpi_built()
    case (comm_shmem, comm_shmem_sections)
      strategy_built = grid_shmem_built()
    case default
      strategy_built = strategy == comm_sections .or. strategy == comm_buffered
    end select
  end function strategy_built

  !> Collective. Fields and plans belong to the options under which they were made, so destroy them
  !> before choosing others. `error` is allocated on all images or on none.
  subroutine start_communication(options, error)
    type(comm_options), intent(in) :: options
    character(:), allocatable, intent(out) :: error
    integer :: mismatches

    if (options%strategy < 1 .or. options%strategy > size(strategy_names)) then
      error = "there is no such strategy"
      return
    else if (.not. strategy_built(options%strategy)) then
      error = "this build has no library for the strategy " &
              // trim(strategy_names(options%strategy))
      return
    end if
    comm = options
    mismatches = 0
    if (uses_mpi() .and. .not. mpi_started) then
      if (.not. grid_mpi_start(this_image(), num_images())) mismatches = 1
      mpi_started = .true.
    else if (uses_shmem() .and. .not. shmem_started) then
      if (.not. grid_shmem_start(this_image(), num_images())) mismatches = 1
      shmem_started = .true.
    end if
    call co_sum(mismatches)
    if (mismatches > 0) error = "the strategy " // trim(strategy_names(comm%strategy)) &
                                // " needs one rank for each image: start the program with cafrun"
  end subroutine start_communication

  !> Collective, and final: MPI and OpenSHMEM cannot start twice.
  subroutine stop_communication()
    if (shmem_started) call grid_shmem_stop()
    if (mpi_started) call grid_mpi_stop()
    shmem_started = .false.
    mpi_started = .false.
    comm = comm_options()
  end subroutine stop_communication

  pure logical function uses_mpi()
    uses_mpi = comm%strategy == comm_mpi .or. comm%strategy == comm_mpi_rma
  end function uses_mpi

  pure logical function uses_shmem()
    uses_shmem = comm%strategy == comm_shmem .or. comm%strategy == comm_shmem_sections
  end function uses_shmem

  !> Whether halos travel from field to field, without buffers.
  pure logical function in_place()
    in_place = comm%strategy == comm_sections .or. comm%strategy == comm_shmem_sections
  end function in_place

  !> Waits for all images, by the strategy's own means.
  subroutine barrier()
    if (uses_mpi()) then
      call grid_mpi_barrier()
    else if (uses_shmem()) then
      call grid_shmem_barrier()
    else
      sync all
    end if
  end subroutine barrier

  !> Orders coarray or OpenSHMEM accesses between this image and its peers. Every image must call
  !> it, since the options may ask for a barrier.
  subroutine meet(peers)
    integer, contiguous, intent(in) :: peers(:)
    if (comm%global_sync) then
      call barrier()
    else if (uses_shmem()) then
      call grid_shmem_meet(peers, size(peers), logical(comm%shmem_quiet, c_bool), &
                           logical(comm%shmem_poll, c_bool))
    else if (size(peers) > 0) then
      sync images (peers)
    end if
  end subroutine meet

end module cafetto_grid_strategy
