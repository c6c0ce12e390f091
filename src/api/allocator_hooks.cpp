// The linker sends a translated program's calls of the allocator here, because our own malloc and
// free lose to a sanitizer's, and to the C library's after dlopen.
#include <malloc.h>

#include "api/entry.hpp"
#include "diagnostics/check/checker.hpp"
#include "node/local_heap.hpp"
#include "node/shared_malloc.hpp"
#include "os/limits.hpp"

namespace cafetto::api {
namespace {

// The block may be a component, whose allocation or deallocation races with another image's access.
void* count_as_written(void* block, const void* instruction) {
  if (core::observer != nullptr && core::observer->wants_addresses && block != nullptr) {
    diagnostics::note_access({address_of(block), malloc_usable_size(block)}, true, instruction);
  }
  return block;
}

// A sanitizer would end the program, where the ALLOCATE of a coarray must set STAT=.
bool is_too_large_for_coarray(std::size_t size) {
  return size > gib && node::local_commit == node::Commit::lazily &&
         size > os::memory_and_swap_size();
}

}  // namespace

CAFETTO_EXPORT void* __wrap_malloc(std::size_t size) {
  if (is_too_large_for_coarray(size)) return nullptr;
  return count_as_written(node::fortran_malloc(size), __builtin_return_address(0));
}

CAFETTO_EXPORT void* __wrap_calloc(std::size_t count, std::size_t size) {
  if (is_too_large_for_coarray(count * size)) return nullptr;
  return count_as_written(node::fortran_calloc(count, size), __builtin_return_address(0));
}

CAFETTO_EXPORT void* __wrap_realloc(void* block, std::size_t size) {
  return node::fortran_realloc(block, size);
}

CAFETTO_EXPORT void __wrap_free(void* block) {
  if (node::coarray_hooks.region.contains(block)) return node::coarray_hooks.release(block);
  node::fortran_free(count_as_written(block, __builtin_return_address(0)));
}

}  // namespace cafetto::api
