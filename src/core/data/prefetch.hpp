// Gets from other nodes that start before the program makes them, so that their round trips
// overlap. A thread names what it is about to get, in that order, and may then do nothing but get
// and compute until it calls end_prefetch(). A get that finds nothing here goes its usual way.
#pragma once

#include "core/data/section.hpp"

namespace cafetto::core {

void begin_prefetch();

// `array_bytes` is the size of the array around a single element, or 0 if that is not known.
// Returns false if naming more would not pay.
bool prefetch(int rank, const Section& far, std::size_t array_bytes);

// Sends one request to each image for its single elements.
void request_prefetched_elements();

void end_prefetch();

[[gnu::tls_model("initial-exec")]] inline constinit thread_local int prefetch_depth = 0;

// For a get with the same type and size on both sides, while `prefetch_depth` is not 0.
bool take_prefetched(const Section& to, int rank, const Section& far);

// Whether that has served a get of this thread since the last call.
bool was_prefetched();

}  // namespace cafetto::core
