// A parallel program that uses only cafetto.h. With an argument it puts beyond its coarray.
#include <cafetto.h>
#include <stdio.h>
#include <string.h>

#define CHECK(condition) \
  if (!(condition)) cafetto_stop(1, #condition, strlen(#condition), true, false)

enum { elements = 4 };

static cafetto_coarray coarray;

static int allocate(void* bytes) {
  return cafetto_allocate_coarray(&coarray, *(size_t*)bytes, true);
}

static int deallocate(void* departed) {
  const int status = cafetto_synchronize(departed);
  return status != 0 ? status : cafetto_deallocate_coarray(&coarray);
}

static double* coarray_on(int rank) {
  return (double*)(cafetto_get_layout()->coarray_bases[rank] + coarray.offset);
}

// coarray(1:*count:2)[next] = this_image()
static int put(void* count) {
  int64_t image = cafetto_this_image(NULL);
  int rank = 0;
  int status = cafetto_find_rank(image % cafetto_num_images(NULL, NULL) + 1, NULL, NULL, &rank);
  if (status != 0) return status;
  const cafetto_section from = {&image, {CAFETTO_INTEGER, 8, 8}};
  const cafetto_section to = {coarray_on(rank), {CAFETTO_REAL, 8, 8}, 1, {{*(int*)count / 2, 16}}};
  status = cafetto_check_bounds(&to, (uintptr_t)to.base, coarray.size);
  return status != 0 ? status : cafetto_assign(rank, &to, CAFETTO_LOCAL, &from);
}

static int give_up(void* cause) { return cafetto_raise(CAFETTO_STAT_OTHER, cause); }

int main(int argc, char** argv) {
  const int64_t images = cafetto_num_images(NULL, NULL);
  const int64_t previous = (cafetto_this_image(NULL) + images - 2) % images + 1;
  int stat = -1;
  char message[CAFETTO_MESSAGE_LENGTH];

  size_t bytes = SIZE_MAX / 8;
  cafetto_statement("ALLOCATE", allocate, &bytes, &stat, message);
  CHECK(stat == CAFETTO_STAT_NO_MEMORY && coarray.offset == 0);
  bytes = elements * sizeof(double);
  cafetto_statement("ALLOCATE", allocate, &bytes, &stat, message);
  CHECK(stat == 0);

  int count = argc > 1 ? 2 * elements : elements;
  cafetto_statement("my put", put, &count, &stat, message);
  cafetto_sync_all(NULL, NULL);
  double* own = coarray_on(cafetto_get_layout()->rank);
  CHECK(own[0] == previous && own[1] == 0 && own[2] == previous && own[3] == 0);

  const cafetto_array first = {.data = own, .element_bytes = sizeof *own};
  cafetto_reduce(&first, CAFETTO_SUM, CAFETTO_REAL, 8, NULL, NULL, NULL);
  CHECK(own[0] == images * (images + 1) / 2);

  cafetto_statement("mine", give_up, "no luck", &stat, message);
  CHECK(stat == CAFETTO_STAT_OTHER && memcmp(message, "no luck  ", 9) == 0);

  int departed = 0;
  cafetto_statement("DEALLOCATE", deallocate, &departed, NULL, NULL);
  CHECK(departed == -1 && coarray.offset == 0);
  if (cafetto_this_image(NULL) == 1) puts("PASS");
}
