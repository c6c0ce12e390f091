#include "frontend/gfortran/components.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>

#include "core/coarray.hpp"
#include "core/observer.hpp"
#include "node/local_heap.hpp"
#include "node/node.hpp"
#include "node/shared_malloc.hpp"
#include "os/memory.hpp"

namespace cafetto::gfortran {
namespace {

// An array's token ends its descriptor, and is never trusted: MOVE_ALLOC and pointer assignment
// leave it stale. A scalar's token lies somewhere after its pointer, so it holds this mark and the
// address that we gave out, by which the pointer can be found again.
constexpr unsigned mark_shift = 52;
constexpr std::uintptr_t scalar_mark = 0xCAF;

bool is_scalar_token(const void* token) { return address_of(token) >> mark_shift == scalar_mark; }

void* block_in(const void* scalar_token) {
  return pointer_to(address_of(scalar_token) & ((std::uintptr_t{1} << mark_shift) - 1));
}

void set_token(void** slot, const Descriptor& descriptor, const void* block) {
  *slot =
      descriptor.ndims == 0 ? pointer_to(scalar_mark << mark_shift | address_of(block)) : nullptr;
}

// How far back from a token it is safe and sensible to look.
std::uintptr_t start_of_object(void* const* slot, std::size_t reach) {
  using node::here;
  if (here.coarray_region(here.index).contains(slot))
    return address_of(core::enclosing_coarray(slot));
  if (here.mapping.contains(slot)) return address_of(node::enclosing_local_block(slot));
  return os::mapped_since(address_of(slot), address_of(slot) - reach);
}

// The objects searched here have no bounds that a sanitizer could know of.

[[gnu::no_sanitize_address]] void* array_before(void* const* slot) {
  const std::uintptr_t lowest = start_of_object(slot, sizeof(Descriptor) + 16 * sizeof(Bounds));
  // Depending on which declaration it met first, gfortran leaves room for one codimension.
  for (int dimensions = 1; dimensions <= core::max_dims + 1; ++dimensions) {
    const std::uintptr_t address = address_of(slot) - sizeof(Descriptor) -
                                   static_cast<std::size_t>(dimensions) * sizeof(Bounds);
    if (address < lowest) break;
    const Descriptor& array = *pointer_to<const Descriptor>(address);
    const bool fits = array.ndims == dimensions || array.ndims == dimensions - 1;
    if (fits && array.ndims > 0 && array.version == 0 && array.attribute == 0 &&
        array.type >= TypeCode::integer && address_of(array.data) % 16 == 0) {
      return array.data;
    }
  }
  return nullptr;
}

[[gnu::no_sanitize_address]] void* scalar_before(void* const* slot) {
  void* block = block_in(*slot);
  if (block == nullptr) return nullptr;
  const std::uintptr_t lowest = start_of_object(slot, 4 * kib);
  for (void* const* word = slot - 1; address_of(word) >= lowest; --word) {
    if (*word == block) return block;
  }
  return nullptr;  // MOVE_ALLOC has put another block there, which we cannot find
}

// Allocation and deallocation race with whatever access to the component they are not ordered with.
void observe_as_write(void* block, std::size_t bytes) {
  core::observer->access(core::job.rank, core::Use::write, {block, {.bytes = bytes}});
}

void free_component(void* block) {
  // Not block_size(), which knows nothing of blocks in private memory.
  if (core::observer != nullptr) observe_as_write(block, malloc_usable_size(block));
  std::free(block);
}

}  // namespace

void register_component(void** slot, const Descriptor& descriptor) {
  set_token(slot, descriptor, nullptr);
}

void allocate_component(void** slot, Descriptor& descriptor, std::size_t bytes) {
  void* block = node::fortran_malloc(std::max<std::size_t>(bytes, 1));
  if (block == nullptr) {
    core::raise(core::Condition::no_memory, "there is not enough memory for a component of ", bytes,
                " bytes");
  }
  if (core::observer != nullptr) observe_as_write(block, bytes);
  descriptor.data = block;
  set_token(slot, descriptor, block);
}

void deallocate_component(void** slot) {
  if (is_scalar_token(*slot)) {
    free_component(scalar_before(slot));
    *slot = pointer_to(scalar_mark << mark_shift);
  } else {
    free_component(array_before(slot));
  }
}

// The length is a hidden field between the two. The size of the block tells which field it is.
std::size_t deferred_string_bytes(void* const* pointer, void* const* slot, int kind) {
  std::optional<std::size_t> size = node::block_size(*pointer);
  std::size_t slack = 0;
  if (!size && !node::here.mapping.contains(*pointer) && is_scalar_token(*slot) &&
      block_in(*slot) != nullptr) {
    size = malloc_usable_size(*pointer);
    slack = *size < 64 * kib ? 40 : 64 * kib;  // what the C library may round up by
  }
  bool may_be_empty = false;  // an empty string still takes one byte
  for (void* const* word = slot - 1; size && word > pointer; --word) {
    const std::size_t bytes = address_of(*word) * static_cast<std::size_t>(kind);
    if (bytes != 0 && bytes <= *size && *size - bytes <= slack) return bytes;
    may_be_empty = may_be_empty || (bytes == 0 && *size <= slack + 1);
  }
  if (may_be_empty) return 0;
  core::fault("this gfortran does not pass the length of a deferred-length character component");
}

}  // namespace cafetto::gfortran
