// Takes the place of mpi_calls.c in a build without MPI.
#include "absent.h"

bool grid_mpi_built(void) { return false; }

NEVER_CALLED(grid_mpi_start)
NEVER_CALLED(grid_mpi_stop)
NEVER_CALLED(grid_mpi_barrier)
NEVER_CALLED(grid_mpi_reduce)
NEVER_CALLED(grid_mpi_allocate)
NEVER_CALLED(grid_mpi_free)
NEVER_CALLED(grid_mpi_receive)
NEVER_CALLED(grid_mpi_send)
NEVER_CALLED(grid_mpi_wait)
NEVER_CALLED(grid_window_create)
NEVER_CALLED(grid_window_memory)
NEVER_CALLED(grid_window_free)
NEVER_CALLED(grid_window_open)
NEVER_CALLED(grid_window_put)
NEVER_CALLED(grid_window_get)
NEVER_CALLED(grid_window_close)
NEVER_CALLED(grid_window_release)
