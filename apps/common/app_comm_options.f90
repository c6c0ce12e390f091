!> The options that choose how an application communicates.
module app_comm_options
  use cafetto_grid, only: comm_buffered, comm_mpi, comm_options, comm_sections, comm_shmem, &
                          start_communication, strategy_named
  use app_command_line, only: command_line
  use app_failure, only: fail_on, warn
  implicit none (type, external)
  private
  public :: add_comm_options, start_chosen_communication

  character(*), parameter, public :: all_strategies = &
    "sections, buffered, mpi, mpi-rma, shmem, shmem-sections"
  character(*), parameter, public :: all_halo_options = "transfer sync corners layout shmem overlap"

contains

  !> `offered` holds words of all_halo_options. `strategies` may include names that the library
  !> does not know; for those it is set up as for `sections`.
  subroutine add_comm_options(options, strategies, offered)
    class(command_line), intent(inout) :: options
    character(*), intent(in) :: strategies, offered

    call options%add_choice("--comm", strategies, "how to communicate")
    if (index(offered, "transfer") > 0) then
      call options%add_choice("--transfer", "put, get", "who moves the data, except for mpi")
    end if
    if (index(offered, "sync") > 0) then
      call options%add_choice("--sync", "neighbours, global", "whom to wait for, except for mpi")
    end if
    if (index(offered, "corners") > 0) then
      call options%add_choice("--corners", "direct, passed", "how edges and corners travel")
    end if
    if (index(offered, "layout") > 0) then
      call options%add_choice("--layout", "top-level, derived", &
                              "whether coarrays stand alone or are components of a derived type")
    end if
    if (index(offered, "shmem") > 0) then
      call options%add_choice("--shmem-order", "fence, quiet", "what orders data before flags")
      call options%add_choice("--shmem-wait", "wait-until, volatile", "how to wait for a flag")
    end if
    if (index(offered, "overlap") > 0) then
      call options%add_flag("--overlap", "compute the interior while halos travel")
    end if
  end subroutine add_comm_options

  subroutine start_chosen_communication(options)
    class(command_line), intent(in) :: options
    type(comm_options) :: chosen
    character(:), allocatable :: error
    integer :: strategy

    strategy = max(comm_sections, strategy_named(options%get_text("--comm")))
    chosen%strategy = strategy
    chosen%get = picked(options, "--transfer", "get", strategy /= comm_mpi)
    chosen%global_sync = picked(options, "--sync", "global", strategy /= comm_mpi)
    chosen%pass_corners = picked(options, "--corners", "passed", .true.)
    chosen%derived_type = picked(options, "--layout", "derived", strategy <= comm_buffered)
    chosen%shmem_quiet = picked(options, "--shmem-order", "quiet", strategy >= comm_shmem)
    chosen%shmem_poll = picked(options, "--shmem-wait", "volatile", strategy >= comm_shmem)
    call start_communication(chosen, error)
    call fail_on(error)
  end subroutine start_chosen_communication

  logical function picked(options, name, choice, applies)
    class(command_line), intent(in) :: options
    character(*), intent(in) :: name, choice
    logical, intent(in) :: applies
    logical :: is_used
    is_used = applies
    picked = options%given(name)
    if (picked) picked = options%get_text(name) == choice
    if (options%get_text("--comm") == "natural") is_used = .false.
    if (picked .and. .not. is_used) then
      call warn(name // " has no effect with --comm " // options%get_text("--comm"))
      picked = .false.
    end if
  end function picked

end module app_comm_options
