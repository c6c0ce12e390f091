#include "frontend/gfortran/components.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

#include "frontend/gfortran/adapter.hpp"

namespace cafetto::gfortran {
namespace {

// DEALLOCATE passes only the token, which cannot hold the block's address: gfortran moves, frees
// and reallocates the block without telling. So an array's token says how far back its descriptor
// starts. MOVE_ALLOC and assignments overwrite tokens, so it also holds a mark and its own address.
constexpr unsigned distance_shift = 48;
constexpr std::uintptr_t distance_mask = 0x3F;  // in words
constexpr std::uintptr_t mark = std::uintptr_t{0x32B} << 54U;

void* token_for(void* const* slot, std::uintptr_t distance) {
  return pointer_to(mark | distance << distance_shift | address_of(slot));
}

// The same distances for tokens that lie in a coarray itself, whose layout lasts as long as it
// does.
struct KnownSlots {
  std::mutex mutex;
  std::map<std::uintptr_t, std::uintptr_t> distances;
};

KnownSlots& known_slots() {
  static auto* const instance = new KnownSlots;
  return *instance;
}

// A scalar's descriptor is a temporary, which does not say where the component's pointer is.
void set_token(void** slot, const Descriptor& descriptor) {
  const std::uintptr_t distance = (address_of(slot) - address_of(&descriptor)) / sizeof(void*);
  const bool ends_descriptor = descriptor.ndims != 0 && distance <= distance_mask;
  *slot = ends_descriptor ? token_for(slot, distance) : nullptr;
  const AddressRange coarrays{layout().coarray_bases[own_rank()], layout().coarray_bytes};
  if (!ends_descriptor || !coarrays.contains(slot)) return;
  const std::scoped_lock lock(known_slots().mutex);
  known_slots().distances[address_of(slot)] = distance;
}

void* block_of(void* const* slot) {
  const std::uintptr_t distance = address_of(*slot) >> distance_shift & distance_mask;
  if (*slot == token_for(slot, distance)) return *(slot - distance);
  const std::scoped_lock lock(known_slots().mutex);
  const auto known = known_slots().distances.find(address_of(slot));
  if (known == known_slots().distances.end()) {
    refuse("gfortran does not tell where the memory of this component is, so it cannot be freed");
  }
  return *(slot - known->second);
}

// Allocation and deallocation race with whatever access to the component they are not ordered with.
void observe_as_write(void* block, std::size_t bytes) {
  observe(CAFETTO_LOCAL, Use::write, {block, untyped(bytes)});
}

}  // namespace

void forget_components(AddressRange coarray) {
  const std::scoped_lock lock(known_slots().mutex);
  auto& distances = known_slots().distances;
  distances.erase(distances.lower_bound(coarray.start), distances.lower_bound(coarray.end()));
}

void register_component(void** slot, const Descriptor& descriptor) { set_token(slot, descriptor); }

void allocate_component(void** slot, Descriptor& descriptor, std::size_t bytes) {
  void* block = cafetto_malloc(std::max<std::size_t>(bytes, 1));
  if (block == nullptr) {
    raise(CAFETTO_STAT_NO_MEMORY, "there is not enough memory for a component of ", bytes,
          " bytes");
  }
  if (is_observed()) observe_as_write(block, bytes);
  descriptor.data = block;
  set_token(slot, descriptor);
}

void deallocate_component(void** slot) {
  void* block = block_of(slot);
  if (is_observed()) observe_as_write(block, malloc_usable_size(block));
  std::free(block);
}

}  // namespace cafetto::gfortran
