// Saved coarrays of translated programs are ordinary static variables. So a module's static data
// moves among the coarrays, and is mapped again where it was. It then has two addresses: the
// original, which differs from image to image, and the shared one.
#pragma once

#include <atomic>
#include <span>

#include "core/job/job.hpp"

namespace cafetto::core {

struct StaticSegment {
  AddressRange own;
  std::span<const std::uintptr_t> originals;  // the start, by rank
  std::span<const std::uintptr_t> shared;
  const StaticSegment* next;

  // From `own` to the shared addresses; but 0 for this image, so that overlap can be seen.
  [[nodiscard]] std::uintptr_t shift_to(int rank) const {
    return rank == job.rank ? 0 : shared[static_cast<std::size_t>(rank)] - own.start;
  }
};

// The newest first, which is usually the executable's.
inline constinit std::atomic<const StaticSegment*> static_segments{nullptr};
inline constinit AddressRange own_coarray_region;

// Addresses that become those of another image, or of its shared mapping, by adding `shift`.
struct Passage {
  AddressRange range;
  std::uintptr_t shift = 0;
};

// Null if the address is none of this image's originals.
[[gnu::always_inline]] inline const StaticSegment* static_segment_at(std::uintptr_t address) {
  const StaticSegment* segment = static_segments.load(std::memory_order_acquire);
  while (segment != nullptr && !segment->own.contains(pointer_to(address))) segment = segment->next;
  return segment;
}

// Leads from this image's coarray memory around `address` to that image's. Empty if there is none.
inline Passage symmetric_passage(int rank, std::uintptr_t address) {
  if (own_coarray_region.contains(pointer_to(address))) {
    return {own_coarray_region, job.coarray_bases[rank] - own_coarray_region.start};
  }
  const StaticSegment* segment = static_segment_at(address);
  if (segment == nullptr) return {};
  return {segment->own, segment->shift_to(rank)};
}

// An address of that image, made the shared one if it is an original.
inline std::uintptr_t shared_address(int rank, std::uintptr_t address) {
  const auto index = static_cast<std::size_t>(rank);
  for (const StaticSegment* segment = static_segments.load(std::memory_order_acquire);
       segment != nullptr; segment = segment->next) {
    const std::size_t offset = address - segment->originals[index];
    if (offset < segment->own.size) return segment->shared[index] + offset;
  }
  return address;
}

// Names a variable of that image in one way, whichever address is given.
inline std::size_t shared_offset(int rank, std::uintptr_t address) {
  return offset_on(rank, shared_address(rank, address));
}

// Whether it is a shared address of this image's static data.
inline bool is_static_copy(std::uintptr_t address) {
  for (const StaticSegment* segment = static_segments; segment != nullptr;
       segment = segment->next) {
    const std::uintptr_t start = segment->shared[static_cast<std::size_t>(job.rank)];
    if (address - start < segment->own.size) return true;
  }
  return false;
}

}  // namespace cafetto::core
