// The put and get entry points of gfortran 12 to 14: moves a scalar on the spot, and hands anything
// else to the library. Under -flto, caf compiles this file into the program with the user's flags,
// so that a(i)[p] becomes a few range checks and a load. It therefore stands alone, and in C.
#include <stdbool.h>
#include <stddef.h>

// The program declares these as other types, so all are read as raw memory.
#define RAW __attribute__((may_alias))

struct RAW descriptor {
  void* data;
  ptrdiff_t offset;
  size_t element_bytes;
  int version;
  signed char ndims;
  signed char type;
};

struct RAW coarray {  // as in core/coarray.hpp
  size_t offset;
  size_t size;
};

extern struct {  // as in core/team.hpp
  size_t image_count;
  char* const* coarray_bases;
} cafetto_direct_access;

enum { last_numeric_type = 4 };

void cafetto_gfortran12_get(const struct coarray* token, size_t offset, int image,
                            const struct descriptor* remote, const void* subscripts,
                            const struct descriptor* local, int remote_kind, int local_kind,
                            bool may_overlap, int* stat);
void cafetto_gfortran12_put(const struct coarray* token, size_t offset, int image,
                            const struct descriptor* remote, const void* subscripts,
                            const struct descriptor* local, int remote_kind, int local_kind,
                            bool may_overlap, int* stat, void* const* team);

// The scalar's address, or null if this is not the simple case or not a valid access.
static inline char* locate_scalar(const struct coarray* token, size_t offset, int image,
                                  const struct descriptor* remote, const struct descriptor* local) {
  if (remote->ndims != 0 || local->ndims != 0 || remote->type != local->type ||
      remote->type > last_numeric_type) {
    return NULL;
  }
  const size_t index = (size_t)image - 1;
  if (index >= cafetto_direct_access.image_count || token == NULL || offset >= token->size ||
      remote->element_bytes > token->size - offset) {
    return NULL;
  }
  char* base = cafetto_direct_access.coarray_bases[index];
  return base == NULL ? NULL : base + token->offset + offset;
}

static inline void move_scalar(void* to, const void* from, size_t bytes) {
  if (bytes == 8) {
    __builtin_memmove(to, from, 8);
  } else if (bytes == 4) {
    __builtin_memmove(to, from, 4);
  } else if (bytes == 16) {
    __builtin_memmove(to, from, 16);
  } else {
    __builtin_memmove(to, from, bytes);
  }
}

void _gfortran_caf_get(const struct coarray* token, size_t offset, int image,
                       const struct descriptor* remote, const void* subscripts,
                       const struct descriptor* local, int remote_kind, int local_kind,
                       bool may_overlap, int* stat) {
  const bool plain = remote_kind == local_kind && stat == NULL;
  const char* address = plain ? locate_scalar(token, offset, image, remote, local) : NULL;
  if (__builtin_expect(address != NULL, 1)) {
    move_scalar(local->data, address, remote->element_bytes);
  } else {
    cafetto_gfortran12_get(token, offset, image, remote, subscripts, local, remote_kind, local_kind,
                           may_overlap, stat);
  }
}

void _gfortran_caf_send(const struct coarray* token, size_t offset, int image,
                        const struct descriptor* remote, const void* subscripts,
                        const struct descriptor* local, int remote_kind, int local_kind,
                        bool may_overlap, int* stat, void* const* team) {
  const bool plain = remote_kind == local_kind && stat == NULL && team == NULL;
  char* address = plain ? locate_scalar(token, offset, image, remote, local) : NULL;
  if (__builtin_expect(address != NULL, 1)) {
    move_scalar(address, local->data, remote->element_bytes);
  } else {
    cafetto_gfortran12_put(token, offset, image, remote, subscripts, local, remote_kind, local_kind,
                           may_overlap, stat, team);
  }
}
