// What the applications need of gfortran's coarray library outside their timed steps, as direct
// calls of MPI. Coarrays are ordinary memory. A rank serves the set-up's puts and gets while it
// waits in one of its own, or in SYNC ALL.
#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are gfortran's
struct descriptor {
  void* data;
  size_t offset;
  size_t element_bytes;
  int version;
  signed char rank;
  signed char type;
  short attribute;
  ptrdiff_t span;
  struct {
    ptrdiff_t stride, lower, upper;
  } dims[];
};

enum { TYPE_INTEGER = 1, ALLOCATABLE = 1, TOKEN_ONLY = 7, MOST_COARRAYS = 4096 };
enum tag { REQUEST, DATA, ANSWER };

struct request {
  size_t coarray, offset;
  int bytes, is_put;
};

static MPI_Comm service;
static char* coarrays[MOST_COARRAYS];  // in the order of their registration
static size_t coarray_count;

static int count_of(const struct descriptor* array) {
  ptrdiff_t count = 1;
  for (int d = 0; d < array->rank; ++d) {
    if (array->dims[d].stride != count) abort();  // the applications pass only packed arrays
    count *= array->dims[d].upper - array->dims[d].lower + 1;
  }
  return (int)count;
}

static void reduce(struct descriptor* array, MPI_Op operation) {
  const bool is_long = array->element_bytes == 8;
  MPI_Datatype integer = is_long ? MPI_INT64_T : MPI_INT32_T;
  MPI_Datatype real = is_long ? MPI_DOUBLE : MPI_FLOAT;
  MPI_Allreduce(MPI_IN_PLACE, array->data, count_of(array),
                array->type == TYPE_INTEGER ? integer : real, operation, MPI_COMM_WORLD);
}

static void serve_until(MPI_Request pending) {
  for (int done = 0, asked = 0; !done; MPI_Test(&pending, &done, MPI_STATUS_IGNORE)) {
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, REQUEST, service, &asked, &status);
    if (!asked) continue;
    struct request request;
    const int peer = status.MPI_SOURCE;
    MPI_Recv(&request, sizeof request, MPI_BYTE, peer, REQUEST, service, &status);
    char* data = coarrays[request.coarray] + request.offset;
    if (request.is_put) {
      MPI_Recv(data, request.bytes, MPI_BYTE, peer, DATA, service, &status);
    } else {
      MPI_Send(data, request.bytes, MPI_BYTE, peer, ANSWER, service);
    }
  }
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.*): serve_until() completes the requests
static void transfer(const void* token, size_t offset, int image, struct descriptor* own,
                     bool is_put) {
  struct request request = {coarray_count - 1, offset, count_of(own) * (int)own->element_bytes,
                            is_put};
  while (coarrays[request.coarray] != token) --request.coarray;
  MPI_Request asking = MPI_REQUEST_NULL;
  MPI_Request moving = MPI_REQUEST_NULL;
  if (is_put) {
    MPI_Issend(own->data, request.bytes, MPI_BYTE, image - 1, DATA, service, &moving);
  } else {
    MPI_Irecv(own->data, request.bytes, MPI_BYTE, image - 1, ANSWER, service, &moving);
  }
  MPI_Isend(&request, sizeof request, MPI_BYTE, image - 1, REQUEST, service, &asking);
  serve_until(asking);
  serve_until(moving);
}

void _gfortran_caf_sync_all(void) {
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(service, &barrier);
  serve_until(barrier);
}
// NOLINTEND(clang-analyzer-optin.mpi.*)

void _gfortran_caf_send(void* token, size_t offset, int image, struct descriptor* remote,
                        void* vector, struct descriptor* own) {
  if (vector != NULL || count_of(remote) != count_of(own)) abort();
  transfer(token, offset, image, own, true);
}

void _gfortran_caf_get(void* token, size_t offset, int image, struct descriptor* remote,
                       void* vector, struct descriptor* own) {
  if (vector != NULL || count_of(remote) != count_of(own)) abort();
  transfer(token, offset, image, own, false);
}

void _gfortran_caf_init(int* argc, char*** argv) {
  MPI_Init(argc, argv);
  MPI_Comm_dup(MPI_COMM_WORLD, &service);
}

void _gfortran_caf_finalize(void) { MPI_Finalize(); }

int _gfortran_caf_this_image(void) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank + 1;
}

int _gfortran_caf_num_images(void) {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

void _gfortran_caf_co_sum(struct descriptor* array) { reduce(array, MPI_SUM); }
void _gfortran_caf_co_min(struct descriptor* array) { reduce(array, MPI_MIN); }
void _gfortran_caf_co_max(struct descriptor* array) { reduce(array, MPI_MAX); }

void _gfortran_caf_co_broadcast(struct descriptor* array, int image) {
  MPI_Bcast(array->data, count_of(array) * (int)array->element_bytes, MPI_BYTE, image - 1,
            MPI_COMM_WORLD);
}

void _gfortran_caf_register(size_t size, int kind, void** token, struct descriptor* array,
                            int* stat) {
  *token =
      kind == TOKEN_ONLY ? NULL : (array->data = calloc(size + 1, kind >= 2 && kind <= 6 ? 8 : 1));
  if (coarray_count == MOST_COARRAYS) abort();
  if (kind <= ALLOCATABLE) coarrays[coarray_count++] = *token;
  if (stat != NULL) *stat = 0;
}

void _gfortran_caf_deregister(void** token) {
  free(*token);
  *token = NULL;
}

#define REFUSED(name)                                                                    \
  void _gfortran_caf_##name(void) {                                                      \
    (void)fputs("a plain MPI program has no " #name "; is --comm mpi given?\n", stderr); \
    MPI_Abort(MPI_COMM_WORLD, 1);                                                        \
  }
REFUSED(sendget)
REFUSED(get_by_ref)
REFUSED(send_by_ref)
REFUSED(sendget_by_ref)
REFUSED(sync_images)
REFUSED(event_post)
REFUSED(event_wait)
REFUSED(stop_numeric)
REFUSED(stop_str)
REFUSED(error_stop)
REFUSED(error_stop_str)
// NOLINTEND(bugprone-reserved-identifier)
