// The C side of grid_mpi_all_to_all, whose contract is in cafetto_box_mpi.f90.
#ifndef CAFETTO_HAVE_MPI
#include "absent.h"

NEVER_CALLED(grid_mpi_all_to_all)
#else
#include <limits.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

MPI_Comm grid_mpi_communicator(void);  // in mpi_calls.c

typedef struct {
  int64_t length, offset;
} Span;

static void narrow(const Span* spans, int ranks, int* lengths, int* offsets) {
  for (int rank = 0; rank < ranks; ++rank) {
    if (spans[rank].length > INT_MAX || spans[rank].offset > INT_MAX) {
      fputs("cafetto_grid: a field exceeds MPI's limit of 16 GiB; use more images\n", stderr);
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
    lengths[rank] = (int)spans[rank].length;
    offsets[rank] = (int)spans[rank].offset;
  }
}

void grid_mpi_all_to_all(const double* outgoing, const Span* sends, double* incoming,
                         const Span* receives) {
  int ranks;
  MPI_Comm_size(grid_mpi_communicator(), &ranks);
  int send_lengths[ranks], send_offsets[ranks], receive_lengths[ranks], receive_offsets[ranks];
  narrow(sends, ranks, send_lengths, send_offsets);
  narrow(receives, ranks, receive_lengths, receive_offsets);
  MPI_Alltoallv(outgoing, send_lengths, send_offsets, MPI_DOUBLE, incoming, receive_lengths,
                receive_offsets, MPI_DOUBLE, grid_mpi_communicator());
}
#endif
