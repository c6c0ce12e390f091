// A put with a flag.
#include <armci.h>
#include <armcix.h>
#include <stdatomic.h>

#include "library.h"

static Window* windows[2];
static int me;

Window* library_start(int* argc, char*** argv, int* rank) {
  MPI_Init(argc, argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  ARMCI_Init();
  ARMCI_Malloc((void**)windows, sizeof(Window));
  windows[me]->flag = 0;
  ARMCI_Barrier();
  *rank = me;
  return windows[me];
}

void library_stop(void) {
  ARMCI_Barrier();
  ARMCI_Free(windows[me]);
  ARMCI_Finalize();
  MPI_Finalize();
}

void library_put(void* data, size_t bytes, long round) {
  Window* other = windows[1 - me];
  ARMCI_Put_flag(data, other->inbox, (int)bytes, (int*)&other->flag, (int)round, 1 - me);
}

void library_wait(size_t bytes, long round) {
  (void)bytes;
  while (atomic_load((atomic_int*)&windows[me]->flag) != round) ARMCIX_Progress();
}
