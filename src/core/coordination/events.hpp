// Events, and the counters that they and the extensions are made of.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/coordination/segment.hpp"
#include "core/job/observer.hpp"

namespace cafetto::core {

// Two words of an image, by their offsets among its coarrays. The count is posts minus consumed;
// keeping them apart saves the waiter from taking the posters' cache line for writing.
struct Counter {
  std::size_t posts_offset;
  std::size_t consumed_offset;
  SyncPoint::Kind kind = SyncPoint::Kind::counter;
};

// Orders this image's puts to that image, but no others, before the new count.
void notify(const Counter& counter, int rank);

// Ends the segment, then notifies.
void post_event(const Counter& counter, int rank, Stat stat);

// With `may_give_up` it raises if images have departed and those left are all waiting too.
// Without, that is a deadlock.
void wait_for_event(const Counter& counter, std::int64_t count, bool may_give_up);

std::int64_t query_event(const Counter& counter);

}  // namespace cafetto::core
