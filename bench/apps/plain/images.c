// What the applications need of gfortran's coarray library outside their timed steps, as direct
// calls of MPI. Coarrays are ordinary memory, which no other rank can reach.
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

enum { TYPE_INTEGER = 1, TOKEN_ONLY = 7 };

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

void _gfortran_caf_init(int* argc, char*** argv) { MPI_Init(argc, argv); }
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

void _gfortran_caf_sync_all(void) { MPI_Barrier(MPI_COMM_WORLD); }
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
REFUSED(get)
REFUSED(send)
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
