#include "core/data/coarray.hpp"

#include <algorithm>
#include <cstring>

#include "core/data/static_data.hpp"
#include "node/mapping.hpp"
#include "node/node.hpp"
#include "support/assert.hpp"

namespace cafetto::core {
namespace {

node::Arena* arena = nullptr;

}  // namespace

void Coarray::fault_out_of_bounds(std::size_t first_byte, std::size_t bytes) const {
  const auto first = static_cast<std::ptrdiff_t>(first_byte);
  fault("the access is outside the coarray: it reaches from byte ", first, " to ",
        first + static_cast<std::ptrdiff_t>(bytes) - 1, ", and the coarray has ", size, " bytes");
}

void raise_no_memory(std::size_t bytes) {
  raise(Condition::no_memory, "there is not enough memory for a coarray of ", bytes, " bytes",
        node::limits_in_force());
}

node::Arena& start_coarray_heap() {
  own_coarray_region = node::here.coarray_region(node::here.index);
  arena =
      new node::Arena(own_coarray_region, node::here.maps_on_demand ? node::map_coarrays : nullptr);
  return *arena;
}

std::size_t reserve_symmetric(std::size_t bytes) {
  const std::uintptr_t untouched = arena->used().end();
  std::byte* block = arena->allocate(bytes, node::Commit::lazily);
  if (block == nullptr) raise_no_memory(bytes);
  // Fresh memory is left alone: other images may already be using it.
  if (address_of(block) < untouched) {
    std::memset(block, 0, std::min(bytes, untouched - address_of(block)));
  }
  return offset_on(job.rank, address_of(block));
}

std::byte* allocate_symmetric(std::size_t bytes) {
  return arena->allocate(bytes, node::Commit::early);
}

void release_symmetric(std::byte* block) {
  CAFETTO_ASSERT(own_coarray_region.contains(block));
  arena->release(block);
}

const std::byte* enclosing_coarray(const void* address) {
  return pointer_to(arena->enclosing(address).start);
}

}  // namespace cafetto::core
