// The linker sends a translated program's calls of the allocator here, because our own malloc and
// free lose to a sanitizer's, and to the C library's after dlopen.
#include <malloc.h>

#include "api/entry.hpp"
#include "diagnostics/check/log_table.hpp"
#include "node/shared_malloc.hpp"

namespace cafetto::api {

CAFETTO_EXPORT void* __wrap_malloc(std::size_t size) { return node::fortran_malloc(size); }

CAFETTO_EXPORT void* __wrap_calloc(std::size_t count, std::size_t size) {
  return node::fortran_calloc(count, size);
}

CAFETTO_EXPORT void* __wrap_realloc(void* block, std::size_t size) {
  return node::fortran_realloc(block, size);
}

CAFETTO_EXPORT void __wrap_free(void* block) {
  if (node::coarray_hooks.region.contains(block)) return node::coarray_hooks.release(block);
  // It may be a component that another image is still using.
  if (core::observer != nullptr && core::observer->wants_addresses && block != nullptr) {
    cafetto_note_access(block, malloc_usable_size(block), true, __builtin_return_address(0));
  }
  node::fortran_free(block);
}

}  // namespace cafetto::api
