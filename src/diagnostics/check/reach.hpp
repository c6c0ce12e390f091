// The memory that other images can reach. The program's loads and stores elsewhere cannot race.
//
// Beyond coarrays they reach only what a coarray's components lead to. Each image associates its
// own, so what it does before it has such a coarray precedes every sound use of those components.
#pragma once

#include <atomic>

#include "core/data/static_data.hpp"

namespace cafetto::diagnostics {

inline constinit std::atomic<bool> has_components{false};

// Procedures call it on each entry, and a store would take the flag from the other threads' caches.
inline void reach_all_memory() {
  if (!has_components.load(std::memory_order_relaxed))
    has_components.store(true, std::memory_order_relaxed);
}

// Saved coarrays are among the static data, and windows lead anywhere in the machine's mapping.
[[gnu::always_inline]] inline bool is_reachable(std::uintptr_t address) {
  const node::Node& here = node::here;
  if (has_components.load(std::memory_order_relaxed)) return true;
  return here.mapping.contains(pointer_to(address))
             ? address < here.heaps().start ||
                   !here.heap_region(here.index).contains(pointer_to(address))
             : core::static_segment_at(address) != nullptr;
}

}  // namespace cafetto::diagnostics
