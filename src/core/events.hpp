// Events, and the counters that they and the extensions are made of.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/coarray.hpp"

namespace cafetto::core {

// Two words of an image's coarray region. The count is posts minus consumed; keeping them apart
// saves the waiter from taking the posters' cache line for writing.
struct Counter {
  std::size_t posts_offset;
  std::size_t consumed_offset;
};

// `index` counts the elements of a coarray of events from 0.
Counter event_counter(const Coarray& events, std::size_t index);

// Orders this image's puts to that image, but no others, before the new count.
void notify(const Counter& counter, int rank);

// Ends the segment, then notifies.
void post_event(const Counter& counter, int rank);

// Raises, rather than hangs, if images have departed and those left are all waiting too.
void wait_for_event(const Counter& counter, std::int64_t count);

std::int64_t query_event(const Counter& counter);

}  // namespace cafetto::core
