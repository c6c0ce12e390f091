// The OpenSHMEM side of cafetto_grid_shmem.f90, which gives the contracts.
#include <sched.h>
#include <shmem.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kReductionChunk = 64, kPollsBeforeProgress = 1000 };

// Successive reductions alternate between two of these, so they need no barrier between them.
typedef struct {
  long sync[SHMEM_REDUCE_SYNC_SIZE];
  double work[kReductionChunk + SHMEM_REDUCE_MIN_WRKDATA_SIZE];
  double source[kReductionChunk];
  double result[kReductionChunk];
} Reduction;

static Reduction* reductions;  // Symmetric.
static long* arrivals;         // Symmetric: how often each PE has come to meet this one.
static long* meetings;         // How often this PE has gone to meet each other one.

static void die(const char* cause) {
  fprintf(stderr, "cafetto_grid: %s\n", cause);
  shmem_global_exit(1);
  abort();
}

bool grid_shmem_built(void) { return true; }

void* grid_shmem_allocate(int64_t bytes) {
  void* memory = shmem_align(64, (size_t)bytes);
  if (!memory) {
    die("OpenSHMEM's symmetric heap is full; raise SHMEM_SYMMETRIC_SIZE "
        "(SHMEM_SYMMETRIC_HEAP_SIZE in Open MPI 4)");
  }
  return memory;
}

void grid_shmem_free(void* memory) { shmem_free(memory); }

bool grid_shmem_start(int image, int images) {
  // Open MPI 4.1 crashes in shmem_finalize when its memory hooks are installed.
  setenv("OMPI_MCA_memory", "^patcher", false);
  // The coarray runtime may have a thread that drives the same network library.
  int provided;
  shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
  const size_t pes = (size_t)shmem_n_pes();
  reductions = grid_shmem_allocate(2 * sizeof(Reduction));
  for (int i = 0; i < SHMEM_REDUCE_SYNC_SIZE; ++i) {
    reductions[0].sync[i] = reductions[1].sync[i] = SHMEM_SYNC_VALUE;
  }
  arrivals = memset(grid_shmem_allocate((int64_t)(pes * sizeof(long))), 0, pes * sizeof(long));
  meetings = calloc(pes, sizeof(long));
  if (!meetings) die("out of memory");
  shmem_barrier_all();
  return shmem_my_pe() == image - 1 && shmem_n_pes() == images;
}

void grid_shmem_stop(void) {
  free(meetings);
  shmem_finalize();
}

void grid_shmem_barrier(void) { shmem_barrier_all(); }

// Over TCP a put lands only while its target is inside the library, so a loop that never entered
// it would wait for ever.
static void poll_until(const volatile long* flag, long value) {
  for (int polls = 0; *flag < value; ++polls) {
    if (polls < kPollsBeforeProgress) continue;
    polls = 0;
    shmem_quiet();
    sched_yield();
  }
}

void grid_shmem_meet(const int* peers, int count, bool quiet, bool poll) {
  atomic_thread_fence(memory_order_release);
  if (quiet) {
    shmem_quiet();
  } else {
    shmem_fence();
  }
  for (int i = 0; i < count; ++i) {
    const int pe = peers[i] - 1;
    shmem_long_p(&arrivals[shmem_my_pe()], ++meetings[pe], pe);
  }
  for (int i = 0; i < count; ++i) {
    const int pe = peers[i] - 1;
    if (poll) {
      poll_until(&arrivals[pe], meetings[pe]);
    } else {
      shmem_long_wait_until(&arrivals[pe], SHMEM_CMP_GE, meetings[pe]);
    }
  }
  atomic_thread_fence(memory_order_acquire);
}

void grid_shmem_reduce(double* values, int count, int operation) {
  static unsigned turn;
  void (*const to_all[])(double*, const double*, int, int, int, int, double*, long*) = {
      shmem_double_sum_to_all, shmem_double_min_to_all, shmem_double_max_to_all};
  for (int done = 0; done < count; done += kReductionChunk) {
    const int chunk = count - done < kReductionChunk ? count - done : kReductionChunk;
    Reduction* space = &reductions[turn++ % 2];
    memcpy(space->source, values + done, (size_t)chunk * sizeof(double));
    to_all[operation - 1](space->result, space->source, chunk, 0, 0, shmem_n_pes(), space->work,
                          space->sync);
    memcpy(values + done, space->result, (size_t)chunk * sizeof(double));
  }
}

void grid_shmem_put(void* to, const void* from, int64_t bytes, int image) {
  shmem_putmem(to, from, (size_t)bytes, image - 1);
}

void grid_shmem_get(void* to, const void* from, int64_t bytes, int image) {
  shmem_getmem(to, from, (size_t)bytes, image - 1);
}

void grid_shmem_copy_patch(char* to, const char* from, const int extent[4], const int whole[4],
                           int element_bytes, int image, bool put) {
  const ptrdiff_t row = (ptrdiff_t)whole[0] * element_bytes;
  const ptrdiff_t plane = row * whole[1];
  const bool by_columns = extent[0] < extent[1] && extent[0] <= 2;
  void (*const contiguous)(void*, const void*, size_t, int) = put ? shmem_putmem : shmem_getmem;
  void (*const strided)(void*, const void*, ptrdiff_t, ptrdiff_t, size_t, int) =
      element_bytes == 4 ? (put ? shmem_iput32 : shmem_iget32)
                         : (put ? shmem_iput64 : shmem_iget64);
  for (ptrdiff_t component = 0; component < extent[3]; ++component) {
    for (ptrdiff_t k = 0; k < extent[2]; ++k) {
      const ptrdiff_t corner = (component * whole[2] + k) * plane;
      for (ptrdiff_t line = 0; line < extent[by_columns ? 0 : 1]; ++line) {
        const ptrdiff_t at = corner + line * (by_columns ? element_bytes : row);
        if (by_columns) {
          strided(to + at, from + at, whole[0], whole[0], (size_t)extent[1], image - 1);
        } else {
          contiguous(to + at, from + at, (size_t)extent[0] * element_bytes, image - 1);
        }
      }
    }
  }
}
