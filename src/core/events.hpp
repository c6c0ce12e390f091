// Events. `index` counts the elements of a coarray of events from 0.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/coarray.hpp"

namespace cafetto::core {

void post_event(const Coarray& events, std::size_t index, int rank);

// Raises, rather than hangs, if images have departed and those left are all waiting too.
void wait_for_event(const Coarray& events, std::size_t index, std::int64_t count);

std::int64_t query_event(const Coarray& events, std::size_t index, int rank);

}  // namespace cafetto::core
