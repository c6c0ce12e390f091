// A put, a fence and a flag.
#include <shmem.h>

#include "library.h"

static Window* window;
static int other;

Window* library_start(int* argc, char*** argv, int* rank) {
  (void)argc;
  (void)argv;
  shmem_init();
  *rank = shmem_my_pe();
  other = 1 - *rank;
  window = shmem_calloc(1, sizeof *window);
  shmem_barrier_all();
  return window;
}

void library_stop(void) { shmem_finalize(); }

void library_put(void* data, size_t bytes, long round) {
  shmem_putmem(window->inbox, data, bytes, other);
  shmem_fence();
  shmem_long_p(&window->flag, round, other);
}

void library_wait(size_t bytes, long round) {
  (void)bytes;
  shmem_long_wait_until(&window->flag, SHMEM_CMP_EQ, round);
}
