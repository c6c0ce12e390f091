// ALLOCATE and DEALLOCATE of coarrays, on which the images of a team must agree.
#pragma once

#include <functional>

#include "core/data/coarray.hpp"

namespace cafetto::core {

// What else an image brings to an allocation.
struct Proposal {
  Condition obstacle = Condition::ok;  // no_memory, or other if the variable is already allocated
  std::uint64_t cobounds_hash = 0;
  std::size_t header_bytes = 0;  // come first, and count in the coarray's size
  // Runs before any other image can reach the memory.
  std::function<void(std::byte*)> initialize;
};

// Collective over the current team. If it raises, nothing was allocated. If images have failed, the
// survivors allocate, and it returns the rank of a failed one; otherwise -1.
[[nodiscard]] int allocate_among_survivors(Coarray& coarray, std::size_t bytes,
                                           const Proposal& proposal);

// The same for a caller that cannot go on after an error: a failed image is one.
void allocate_coarray(Coarray& coarray, std::size_t bytes, const Proposal& proposal = {});

// Faults unless the current team may deallocate it.
void require_current_team(const Coarray& coarray);

// The current team must have synchronized just before.
void release_coarray(Coarray& coarray);

}  // namespace cafetto::core
