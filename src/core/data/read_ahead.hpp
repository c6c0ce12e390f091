// Single elements from other nodes, for loops that the translator could do nothing for. A get
// brings the pages around it too, and the image keeps those until its segment ends.
#pragma once

#include <atomic>

#include "core/data/section.hpp"

namespace cafetto::core {

// For start-up. A program that also orders its images by other means, such as MPI, must not.
void allow_read_ahead();

// Like fetch(), for data that is not VOLATILE. `array` holds the element, if that is known; else it
// is empty, and only the element's own page is read.
void get_reading_ahead(void* value, int rank, AddressRange element, AddressRange array);

inline constinit std::atomic<bool> has_read_ahead{false};
void drop_pages(int rank, AddressRange written);

// Once this image has sent a change of those bytes of an image on another node.
inline void outdate_read_ahead(int rank, const Section& written) {
  if (has_read_ahead.load(std::memory_order_relaxed)) [[unlikely]]
    drop_pages(rank, written.span());
}

}  // namespace cafetto::core
