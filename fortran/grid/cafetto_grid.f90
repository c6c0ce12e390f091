!> The structured-grid library's public names. See docs/grid-library.md.
module cafetto_grid
  use cafetto_grid_channels, only: channel
  use cafetto_grid_decomposition, only: box, grid
  use cafetto_grid_fields_real32, only: field_set_real32 => field_set
  use cafetto_grid_fields_real64, only: field_set
  use cafetto_grid_options, only: comm, comm_buffered, comm_mpi, comm_mpi_rma, comm_options, &
                                  comm_sections, comm_shmem, comm_shmem_sections, strategy_names
  use cafetto_grid_plans, only: halo_plan
  use cafetto_grid_reductions, only: global_max, global_min, global_sum
  use cafetto_grid_strategy, only: barrier, start_communication, stop_communication, &
                                   strategy_built, strategy_named
  use cafetto_grid_timers, only: communication_timer, stopwatch
  use cafetto_grid_vtk, only: vtk_snapshot
  implicit none (type, external)
  private
  public :: box, grid, field_set, field_set_real32, halo_plan, channel
  public :: global_max, global_min, global_sum, barrier
  public :: comm, comm_options, start_communication, stop_communication
  public :: comm_sections, comm_buffered, comm_mpi, comm_mpi_rma, comm_shmem, comm_shmem_sections
  public :: strategy_built, strategy_named, strategy_names
  public :: communication_timer, stopwatch, vtk_snapshot
end module cafetto_grid
