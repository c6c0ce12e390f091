// The put and get entry points of gfortran 12 to 14: moves a scalar on the spot, and hands anything
// else to the library. Under -flto, caf compiles this file into the program with the user's flags,
// so that a(i)[p] becomes a few range checks and a load. It therefore stands alone, and in C.
#include <stdbool.h>
#include <stddef.h>

// The program declares these as other types, so all are read as raw memory.
#define RAW __attribute__((may_alias))
#define UNLIKELY(condition) __builtin_expect(condition, 0)

struct RAW descriptor {
  void* data;
  ptrdiff_t offset;
  size_t element_bytes;
  int version;
  signed char ndims;
  signed char type;
  short attribute;
  ptrdiff_t span;
};

struct RAW coarray {  // cafetto_coarray
  size_t offset;
  size_t size;
};

extern struct {  // as in cafetto.h
  size_t image_count;
  char* const* coarray_bases;
} cafetto_direct_access;

enum { real_type = 3 };

void cafetto_gfortran12_get(const struct coarray* token, size_t offset, int image,
                            const struct descriptor* remote, const void* subscripts,
                            const struct descriptor* local, int remote_kind, int local_kind,
                            bool may_overlap, int* stat);
void cafetto_gfortran12_put(const struct coarray* token, size_t offset, int image,
                            const struct descriptor* remote, const void* subscripts,
                            const struct descriptor* local, int remote_kind, int local_kind,
                            bool may_overlap, int* stat, void* const* team);

// The scalar's address, or null if it is not a valid one in shared memory.
static inline char* locate(const struct coarray* token, size_t offset, int image, size_t bytes) {
  const size_t index = (size_t)image - 1;
  if (index >= cafetto_direct_access.image_count || token == NULL || offset >= token->size ||
      bytes > token->size - offset) {
    return NULL;
  }
  char* base = cafetto_direct_access.coarray_bases[index];
  return base == NULL ? NULL : base + token->offset + offset;
}

// Integers, logicals and reals, whose size is their kind. The kinds are constants at every call, so
// after inlining the move is a single instruction.
static inline bool are_like_scalars(const struct descriptor* remote, const struct descriptor* local,
                                    int remote_kind, int local_kind) {
  return remote_kind == local_kind && (remote_kind == 8 || remote_kind == 4) &&
         remote->ndims == 0 && local->ndims == 0 && remote->type == local->type &&
         remote->type <= real_type;
}

static inline void move_scalar(void* to, const void* from, size_t bytes) {
  if (bytes == 8) {
    __builtin_memmove(to, from, 8);
  } else {
    __builtin_memmove(to, from, 4);
  }
}

// These make descriptors anew, so that the caller's need never be stored.
__attribute__((cold)) void cafetto_gfortran12_get_scalar(const struct coarray* token, size_t offset,
                                                         int image, void* value, signed char type,
                                                         int kind);
__attribute__((cold)) void cafetto_gfortran12_put_scalar(const struct coarray* token, size_t offset,
                                                         int image, void* value, signed char type,
                                                         int kind);

// NOLINTBEGIN(clang-diagnostic-static-in-inline)
// `inline` raises the size up to which GCC inlines, and `extern` keeps the definition.

extern inline void _gfortran_caf_get(const struct coarray* token, size_t offset, int image,
                                     const struct descriptor* remote, const void* subscripts,
                                     const struct descriptor* local, int remote_kind,
                                     int local_kind, bool may_overlap, int* stat) {
  if (UNLIKELY(stat != NULL || !are_like_scalars(remote, local, remote_kind, local_kind))) {
    cafetto_gfortran12_get(token, offset, image, remote, subscripts, local, remote_kind, local_kind,
                           may_overlap, stat);
    return;
  }
  const size_t bytes = (size_t)remote_kind;
  const char* address = locate(token, offset, image, bytes);
  if (address != NULL) {
    move_scalar(local->data, address, bytes);
  } else {
    cafetto_gfortran12_get_scalar(token, offset, image, local->data, remote->type, remote_kind);
  }
}

extern inline void _gfortran_caf_send(const struct coarray* token, size_t offset, int image,
                                      const struct descriptor* remote, const void* subscripts,
                                      const struct descriptor* local, int remote_kind,
                                      int local_kind, bool may_overlap, int* stat,
                                      void* const* team) {
  if (UNLIKELY(stat != NULL || team != NULL ||
               !are_like_scalars(remote, local, remote_kind, local_kind))) {
    cafetto_gfortran12_put(token, offset, image, remote, subscripts, local, remote_kind, local_kind,
                           may_overlap, stat, team);
    return;
  }
  const size_t bytes = (size_t)remote_kind;
  char* address = locate(token, offset, image, bytes);
  if (address != NULL) {
    move_scalar(address, local->data, bytes);
  } else {
    cafetto_gfortran12_put_scalar(token, offset, image, local->data, remote->type, remote_kind);
  }
}

// NOLINTEND(clang-diagnostic-static-in-inline)
