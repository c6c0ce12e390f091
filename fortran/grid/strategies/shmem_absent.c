// Takes the place of shmem_calls.c in a build without OpenSHMEM.
#include "absent.h"

bool grid_shmem_built(void) { return false; }

NEVER_CALLED(grid_shmem_start)
NEVER_CALLED(grid_shmem_stop)
NEVER_CALLED(grid_shmem_barrier)
NEVER_CALLED(grid_shmem_meet)
NEVER_CALLED(grid_shmem_reduce)
NEVER_CALLED(grid_shmem_allocate)
NEVER_CALLED(grid_shmem_free)
NEVER_CALLED(grid_shmem_put)
NEVER_CALLED(grid_shmem_get)
NEVER_CALLED(grid_shmem_copy_patch)
