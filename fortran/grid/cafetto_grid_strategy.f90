!> The list of strategies, and the one in force.
module cafetto_grid_strategy
  use cafetto_grid_by_coarrays, only: buffered_strategy, sections_strategy
  use cafetto_grid_by_mpi, only: mpi_rma_strategy, mpi_strategy
  use cafetto_grid_by_shmem, only: shmem_sections_strategy, shmem_strategy
  use cafetto_grid_options, only: comm, comm_buffered, comm_mpi, comm_mpi_rma, comm_options, &
                                  comm_sections, comm_shmem, comm_shmem_sections, set_options, &
                                  strategy_names
  use cafetto_grid_strategy_base, only: halo_strategy
  implicit none (type, external)
  private
  public :: strategy_named, strategy_built, start_communication, stop_communication
  public :: strategy_in_force, meet, barrier

  type(sections_strategy), target :: sections
  type(buffered_strategy), target :: buffered
  type(mpi_strategy), target :: messages
  type(mpi_rma_strategy), target :: windows
  type(shmem_strategy), target :: shmem
  type(shmem_sections_strategy), target :: shmem_sections

contains

  !> Null if there is none.
  function strategy_numbered(number) result(strategy)
    integer, intent(in) :: number
    class(halo_strategy), pointer :: strategy
    select case (number)
    case (comm_sections)
      strategy => sections
    case (comm_buffered)
      strategy => buffered
    case (comm_mpi)
      strategy => messages
    case (comm_mpi_rma)
      strategy => windows
    case (comm_shmem)
      strategy => shmem
    case (comm_shmem_sections)
      strategy => shmem_sections
    case default
      strategy => null()
    end select
  end function strategy_numbered

  !> For its NOPASS bindings, and as the mold of a channel's own.
  function strategy_in_force() result(strategy)
    class(halo_strategy), pointer :: strategy
    strategy => strategy_numbered(comm%strategy)
  end function strategy_in_force

  !> 0 if there is none.
  pure integer function strategy_named(name) result(strategy)
    character(*), intent(in) :: name
    do strategy = size(strategy_names), 1, -1
      if (strategy_names(strategy) == name) return
    end do
  end function strategy_named

  logical function strategy_built(strategy)
    integer, intent(in) :: strategy
    class(halo_strategy), pointer :: found
    found => strategy_numbered(strategy)
    strategy_built = associated(found)
    if (strategy_built) strategy_built = found%is_built()
  end function strategy_built

  !> Collective. Fields and plans belong to the options under which they were made, so destroy them
  !> before choosing others. `error` is allocated on all images or on none.
  subroutine start_communication(options, error)
    type(comm_options), intent(in) :: options
    character(:), allocatable, intent(out) :: error
    class(halo_strategy), pointer :: chosen
    integer :: mismatches

    chosen => strategy_numbered(options%strategy)
    if (.not. associated(chosen)) then
      error = "there is no such strategy"
      return
    else if (.not. chosen%is_built()) then
      error = "this build has no library for the strategy " &
              // trim(strategy_names(options%strategy))
      return
    end if
    call set_options(options)
    mismatches = merge(0, 1, chosen%start())
    call co_sum(mismatches)
    if (mismatches > 0) error = "the strategy " // trim(strategy_names(comm%strategy)) &
                                // " needs one rank for each image: start the program with cafrun"
  end subroutine start_communication

  !> Collective, and final: MPI and OpenSHMEM cannot start twice.
  subroutine stop_communication()
    class(halo_strategy), pointer :: strategy
    integer :: number
    do number = size(strategy_names), 1, -1  ! OpenSHMEM may run on MPI.
      strategy => strategy_numbered(number)
      call strategy%stop()
    end do
    call set_options(comm_options())
  end subroutine stop_communication

  !> Waits for all images, by the strategy's own means.
  subroutine barrier()
    class(halo_strategy), pointer :: strategy
    strategy => strategy_in_force()
    call strategy%barrier()
  end subroutine barrier

  subroutine meet(peers)
    integer, contiguous, intent(in) :: peers(:)
    class(halo_strategy), pointer :: strategy
    strategy => strategy_in_force()
    call strategy%meet(peers)
  end subroutine meet

end module cafetto_grid_strategy
