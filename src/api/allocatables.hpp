// Allocatable coarrays. Each is known by its address, before which lies a header.
#pragma once

#include "api/entry.hpp"
#include "core/static_data.hpp"

namespace cafetto::api {

struct Allocatable;

struct alignas(cache_line) CoarrayHeader {
  std::uintptr_t seal;  // the complement of the coarray's address, while it is allocated
  std::size_t bytes;
  Int first_cobound;
  Allocatable* record;
};

// Null if the coarray is not allocated, or its header is damaged.
[[gnu::always_inline]] inline const CoarrayHeader* find_header(std::uintptr_t coarray) {
  if (coarray == 0) return nullptr;
  const auto* header = pointer_to<const CoarrayHeader>(coarray - sizeof(CoarrayHeader));
  return header->seal == ~coarray ? header : nullptr;
}

// Faults instead.
const CoarrayHeader& header_of(std::uintptr_t coarray);

// Has free and realloc pass coarrays here.
void start_allocatables();

// Destroys and deallocates the current team's, after it has synchronized.
void release_team_coarrays();

}  // namespace cafetto::api
