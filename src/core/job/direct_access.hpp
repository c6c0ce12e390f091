// What a scalar access needs of the current team. It has C linkage and a fixed layout because the
// direct route compiles such accesses into users' programs.
#pragma once

#include <atomic>
#include <cstddef>

#include "node/node.hpp"

struct CafettoDirectAccess {
  std::size_t image_count;          // 0 sends every access the slow way
  std::byte* const* coarray_bases;  // by image index minus one; null if on another node
};
extern "C" [[gnu::visibility("default")]] CafettoDirectAccess cafetto_direct_access;

namespace cafetto::core {

// Those accesses do not look for failed images. So this runs wherever the program may learn of a
// failure, by itself or from another image, and now and then for a program that only polls.
inline void end_direct_access_after_failure() {
  if (node::here.control->anyone_failed.load(std::memory_order_relaxed)) [[unlikely]] {
    std::atomic_ref(cafetto_direct_access.image_count).store(0, std::memory_order_relaxed);
  }
}

}  // namespace cafetto::core
