// The work of put_sync.f90, written directly against one library. Prints "name nanoseconds" lines.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "library.h"

enum { kSamples = 7 };

static long outbox[kLargest / sizeof(long)];
static Window* window;
static int rank;
static long round_number;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void receive(size_t bytes) {
  library_wait(bytes, round_number);
  if (memcmp(window->inbox + bytes - sizeof(long), &round_number, sizeof(long)) != 0) abort();
}

static void report(const char* name, size_t bytes, int rounds) {
  double best = 1e30;
  for (int sample = 0; sample <= kSamples; ++sample) {
    const double start = now();
    for (int i = 0; i < rounds; ++i) {
      ++round_number;
      if (rank == 1) receive(bytes);
      outbox[bytes / sizeof(long) - 1] = round_number;
      library_put(outbox, bytes, round_number);
      if (rank == 0) receive(bytes);
    }
    const double seconds = now() - start;
    if (sample != 0 && seconds < best) best = seconds;
  }
  if (rank == 0) printf("%-17s%14.2f\n", name, 1e9 * best / (2 * rounds));
}

int main(int argc, char** argv) {
  window = library_start(&argc, &argv, &rank);
  memset(outbox, 1, sizeof outbox);
  report("put_sync_8B", 8, 256);
  report("put_sync_32KiB", 32768, 128);
  report("put_sync_1MiB", kLargest, 16);
  (void)fflush(stdout);
  library_stop();
}
