// A profiling tool on MPI's PMPI interface. Like real ones, it cannot take a call outside its one
// start and end. It also watches for puts that overlap before a flush, which MPI leaves unordered.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { before, running, after };
enum { most_pending = 1 << 16 };

static int stage = before, rank, sends, sums, puts_seen, pending_count;
static struct {
  int target;
  MPI_Aint start, end;
} pending[most_pending];

static void require(int condition, const char* complaint) {
  if (condition) return;
  fprintf(stderr, "tool: %s\n", complaint);
  abort();
}

static int begin(int result) {
  require(stage++ == before, "a second start");
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return result;
}

int MPI_Init(int* argc, char*** argv) { return begin(PMPI_Init(argc, argv)); }

#ifdef WITH_THREADS
int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  return begin(PMPI_Init_thread(argc, argv, required, provided));
}
#endif

int MPI_Finalize(void) {
  require(stage++ == running, "an end without a start");
  int totals[] = {sends, sums, puts_seen};
  PMPI_Allreduce(MPI_IN_PLACE, totals, 3, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    fprintf(stderr, "tool: %d sends, %d sums, %d puts\n", totals[0], totals[1], totals[2]);
  return PMPI_Finalize();
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  require(stage == running, "a send outside the run");
  ++sends;
  return PMPI_Isend(data, count, type, to, tag, comm, request);
}

int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  require(stage == running, "a sum outside the run");
  ++sums;
  return PMPI_Allreduce(from, to, count, type, op, comm);
}

int MPI_Put(const void* data, int count, MPI_Datatype type, int target, MPI_Aint start, int bytes,
            MPI_Datatype target_type, MPI_Win window) {
  for (int i = 0; i < pending_count; ++i) {
    require(
        pending[i].target != target || pending[i].end <= start || pending[i].start >= start + bytes,
        "two puts to one place with no flush between");
  }
  require(pending_count < most_pending, "too many puts with no flush");
  pending[pending_count].target = target;
  pending[pending_count].start = start;
  pending[pending_count++].end = start + bytes;
  ++puts_seen;
  return PMPI_Put(data, count, type, target, start, bytes, target_type, window);
}

int MPI_Win_flush(int target, MPI_Win window) {
  for (int i = pending_count; i-- > 0;) {
    if (pending[i].target == target) pending[i] = pending[--pending_count];
  }
  return PMPI_Win_flush(target, window);
}
