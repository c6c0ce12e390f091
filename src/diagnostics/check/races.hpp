// Takes logged accesses to the image whose memory they touched, which compares them with its
// history.
#pragma once

#include <span>

#include "diagnostics/check/access_log.hpp"
#include "diagnostics/check/clock.hpp"

namespace cafetto::diagnostics {

// Drains the logs, all of whose accesses belong to the segment with that clock. When this returns
// the owners have them, and their races are reported.
void check_accesses(std::span<AccessLog* const> logs, ClockView clock);

// These let a race's report say where in a coarray it lies.
void tell_owner_of_coarray(int rank, AddressRange offsets);
void forget_coarrays(AddressRange offsets);

}  // namespace cafetto::diagnostics
