// The call that gfortran 12 makes for d(:)[1] in a SELECT TYPE on an assumed-shape dummy that is
// bound to a saved coarray. It is in C because gfortran leaves the token undefined there.
#include <stdbool.h>
#include <stddef.h>

struct descriptor {
  void* data;
  ptrdiff_t rest[7];
};

struct reference {
  const struct reference* next;
  int kind;
  size_t item_bytes;
  char modes[16];
  ptrdiff_t rest[46];
};

enum { integer_type = 1, described_array = 1, full_range = 2 };

void _gfortran_caf_register(size_t size, int registration, void** token, struct descriptor* array,
                            int* stat, char* message, size_t length);
void _gfortran_caf_get_by_ref(void* token, int image, struct descriptor* local,
                              const struct reference* references, int local_kind, int remote_kind,
                              bool may_overlap, bool may_reallocate, int* stat, int remote_type);

int main(void) {
  static void* token;
  static struct descriptor coarray;
  static struct descriptor local;
  static const struct reference all = {NULL, described_array, 4, {full_range}};
  _gfortran_caf_register(12, 0, &token, &coarray, NULL, NULL, 0);
  _gfortran_caf_get_by_ref(token, 1, &local, &all, 4, 4, false, true, NULL, integer_type);
}
