!> The program's choice of how to communicate.
module cafetto_grid_options
  implicit none (type, external)
  private
  public :: set_options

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

contains

  subroutine set_options(options)
    type(comm_options), intent(in) :: options
    comm = options
  end subroutine set_options

end module cafetto_grid_options
