// A strided array put into a buffer on another process, with ARMCI's strided transfer and packed
// by hand, for several lengths of row. Prints "name nanoseconds" lines, for one direction.
#include <armci.h>
#include <armcix.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { kBytes = 128 * 1024, kRounds = 10, kSamples = 5 };

typedef struct {
  char data[kBytes];
  atomic_int round;
} Inbox;

static char array[2 * kBytes];
static char packed[kBytes];
static Inbox* inboxes[2];
static int me;
static int round_number;

static void put(int row_bytes, bool strided) {
  Inbox* other = inboxes[1 - me];
  int* flag = (int*)&other->round;
  int pitch = 2 * row_bytes;
  int counts[2] = {row_bytes, kBytes / row_bytes};
  if (strided) {
    ARMCI_PutS_flag(array, &pitch, other->data, &row_bytes, counts, 1, flag, round_number, 1 - me);
    return;
  }
  for (size_t done = 0; done < kBytes; done += (size_t)row_bytes) {
    memcpy(packed + done, array + 2 * done, (size_t)row_bytes);
  }
  ARMCI_Put_flag(packed, other->data, kBytes, flag, round_number, 1 - me);
}

static void wait_for_put(void) {
  while (atomic_load(&inboxes[me]->round) != round_number) ARMCIX_Progress();
}

static void report(int row_bytes, bool strided) {
  double best = 1e30;
  for (int sample = 0; sample < kSamples; ++sample) {
    const double start = MPI_Wtime();
    for (int i = 0; i < kRounds; ++i) {
      ++round_number;
      if (me == 1) wait_for_put();
      put(row_bytes, strided);
      if (me == 0) wait_for_put();
    }
    const double seconds = MPI_Wtime() - start;
    if (seconds < best) best = seconds;
  }
  const char* way = strided ? "strided" : "packed";
  if (me == 0) printf("%s_rows_%dB %.2f\n", way, row_bytes, 1e9 * best / (2 * kRounds));
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  ARMCI_Init();
  ARMCI_Malloc((void**)inboxes, sizeof(Inbox));
  memset(array, 1, sizeof array);
  atomic_store(&inboxes[me]->round, 0);
  ARMCI_Barrier();
  for (int row_bytes = 8; row_bytes < kBytes; row_bytes *= 64) {
    report(row_bytes, false);
    report(row_bytes, true);
  }
  ARMCI_Barrier();
  ARMCI_Free(inboxes[me]);
  ARMCI_Finalize();
  MPI_Finalize();
}
