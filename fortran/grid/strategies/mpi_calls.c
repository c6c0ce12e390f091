// The MPI side of cafetto_grid_mpi.f90, which gives the contracts.
#include <limits.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Window {
  MPI_Win handle;
  MPI_Group peers;
  void* memory;
  bool for_puts;
  bool fence;
  struct Window* next;
} Window;

static bool initialized_here;
static MPI_Comm world = MPI_COMM_NULL;  // A copy, so that the program's messages never match ours.
static Window* live_windows;

static void die(const char* cause) {
  fprintf(stderr, "cafetto_grid: %s\n", cause);
  MPI_Abort(MPI_COMM_WORLD, 1);
  abort();
}

static int byte_count(int64_t bytes) {
  if (bytes > INT_MAX) die("a message exceeds MPI's limit of 2 GiB; use more images");
  return (int)bytes;
}

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION == 4
// Open MPI 4 passes over its fastest windows on one machine, and as Debian configures it has none
// that work between hosts.
static void choose_windows(void) {
  const char* hosts = getenv("OMPI_MCA_orte_num_nodes");
  if (!hosts) return;
  if (strcmp(hosts, "1") == 0) {
    setenv("OMPI_MCA_osc_rdma_priority", "99", false);
  } else {
    setenv("OMPI_MCA_osc", "^pt2pt", false);
  }
}

// This must run before Cafetto starts MPI, in a constructor with the first priority open to all.
__attribute__((used, section(".init_array.00100"))) static void (*early)(void) = choose_windows;
#endif

bool grid_mpi_built(void) { return true; }

bool grid_mpi_start(int image, int images) {
  int initialized, provided, rank, ranks;
  MPI_Initialized(&initialized);
  if (!initialized) {
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    initialized_here = true;
  }
  if (world == MPI_COMM_NULL) {
    MPI_Comm_dup(MPI_COMM_WORLD, &world);
    MPI_Comm_set_errhandler(world, MPI_ERRORS_ARE_FATAL);
  }
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &ranks);
  return rank == image - 1 && ranks == images;
}

MPI_Comm grid_mpi_communicator(void) { return world; }

void grid_mpi_barrier(void) { MPI_Barrier(world); }

void grid_mpi_reduce(double* values, int count, int operation) {
  const MPI_Op operations[] = {MPI_SUM, MPI_MIN, MPI_MAX};
  MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, operations[operation - 1], world);
}

void* grid_mpi_allocate(int64_t bytes) {
  void* memory;
  MPI_Alloc_mem(bytes, MPI_INFO_NULL, &memory);
  return memory;
}

void grid_mpi_free(void* memory) { MPI_Free_mem(memory); }

int grid_mpi_receive(void* buffer, int64_t bytes, int image, int tag) {
  MPI_Request request;
  MPI_Irecv(buffer, byte_count(bytes), MPI_BYTE, image - 1, tag, world, &request);
  return MPI_Request_c2f(request);
}

int grid_mpi_send(const void* buffer, int64_t bytes, int image, int tag) {
  MPI_Request request;
  MPI_Isend(buffer, byte_count(bytes), MPI_BYTE, image - 1, tag, world, &request);
  return MPI_Request_c2f(request);
}

void grid_mpi_wait(int handle) {
  MPI_Request request = MPI_Request_f2c(handle);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static MPI_Group group_of(const int* images, int count) {
  int* ranks = calloc((size_t)count + 1, sizeof(int));
  if (!ranks) die("out of memory");
  for (int i = 0; i < count; ++i) ranks[i] = images[i] - 1;
  MPI_Group everyone, group;
  MPI_Comm_group(world, &everyone);
  MPI_Group_incl(everyone, count, ranks, &group);
  MPI_Group_free(&everyone);
  free(ranks);
  return group;
}

// A window for puts is exposed again as soon as it has been read, so the next round's origins
// seldom wait for the post.
static bool posts_early(const Window* window) { return window->for_puts && !window->fence; }

void grid_window_release(Window* window) {
  if (posts_early(window)) MPI_Win_post(window->peers, 0, window->handle);
}

Window* grid_window_create(int64_t bytes, const int* peers, int count, bool for_puts, bool fence) {
  Window* window = malloc(sizeof(Window));
  if (!window) die("out of memory");
  *window = (Window){
      .peers = group_of(peers, count), .for_puts = for_puts, .fence = fence, .next = live_windows};
  live_windows = window;

  MPI_Info hints;
  MPI_Info_create(&hints);
  MPI_Info_set(hints, "no_locks", "true");
  MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
  const int64_t whole_lines = (bytes + 63) / 64 * 64;
  if (MPI_Win_allocate(whole_lines, 1, hints, world, &window->memory, &window->handle)) {
    die("MPI cannot create a window; between hosts, Open MPI 4 needs its osc component ucx");
  }
  MPI_Comm_set_errhandler(world, MPI_ERRORS_ARE_FATAL);
  MPI_Info_free(&hints);
  grid_window_release(window);
  return window;
}

void* grid_window_memory(const Window* window) { return window->memory; }

void grid_window_open(Window* window) {
  if (window->fence) {
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window->handle);
    return;
  }
  if (!posts_early(window)) MPI_Win_post(window->peers, MPI_MODE_NOPUT, window->handle);
  MPI_Win_start(window->peers, 0, window->handle);
}

void grid_window_put(Window* window, const void* buffer, int64_t bytes, int image, int64_t offset) {
  const int count = byte_count(bytes);
  MPI_Put(buffer, count, MPI_BYTE, image - 1, offset, count, MPI_BYTE, window->handle);
}

void grid_window_get(Window* window, void* buffer, int64_t bytes, int image, int64_t offset) {
  const int count = byte_count(bytes);
  MPI_Get(buffer, count, MPI_BYTE, image - 1, offset, count, MPI_BYTE, window->handle);
}

void grid_window_close(Window* window) {
  if (window->fence) {
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window->handle);
    return;
  }
  MPI_Win_complete(window->handle);
  MPI_Win_wait(window->handle);
}

void grid_window_free(Window* window) {
  if (posts_early(window)) {  // An empty round ends the exposure.
    grid_window_open(window);
    grid_window_close(window);
  }
  MPI_Win_free(&window->handle);
  if (window->peers != MPI_GROUP_EMPTY) MPI_Group_free(&window->peers);
  Window** link = &live_windows;
  while (*link != window) link = &(*link)->next;
  *link = window->next;
  free(window);
}

void grid_mpi_stop(void) {
  while (live_windows) grid_window_free(live_windows);
  if (world != MPI_COMM_NULL) MPI_Comm_free(&world);
  if (initialized_here) MPI_Finalize();
  initialized_here = false;
}
