// A send and a receive, which over TCP are faster than MPI's one-sided calls.
#include <mpi.h>

#include "library.h"

static Window window;
static int other;

Window* library_start(int* argc, char*** argv, int* rank) {
  MPI_Init(argc, argv);
  MPI_Comm_rank(MPI_COMM_WORLD, rank);
  other = 1 - *rank;
  return &window;
}

void library_stop(void) { MPI_Finalize(); }

void library_put(void* data, size_t bytes, long round) {
  (void)round;
  MPI_Send(data, (int)bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD);
}

void library_wait(size_t bytes, long round) {
  (void)round;
  MPI_Recv(window.inbox, (int)bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
