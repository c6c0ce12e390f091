// The clocks that wait at events, locks, atomic variables and SYNC IMAGES for whoever comes next.
// Each is kept by the image that the point lives on.
#pragma once

#include "core/job/observer.hpp"
#include "diagnostics/check/clock.hpp"
#include "diagnostics/site.hpp"

namespace cafetto::diagnostics {

void start_sync_points();

void leave_clock(const core::SyncPoint& point, ClockView clock, Site site);

// A lock or an atomic variable gives all that was ever left there. The others give, and use up,
// the oldest `count` signals.
Clock take_clock(const core::SyncPoint& point, std::int64_t count);

// Changes whenever a clock is left at an atomic variable of that image, which must be on this node.
std::uint64_t atomic_activity(int rank);

// Drops this image's points at these offsets, and warns of posts that were never consumed.
void forget_sync_points(AddressRange offsets);

}  // namespace cafetto::diagnostics
