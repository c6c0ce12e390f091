// Whether other programs compete for the cores of a job that has more images than cores.
//
// Such images take turns by yielding, which is several times cheaper than sleeping. But Linux takes
// a yield for the end of the time slice, so a busy process on the same core gains a whole slice
// from each, and a barrier takes milliseconds. Images notice that, and take turns by sleeping
// instead. Then they still get on only while all their cores run images at once, so an image that
// has a core and nothing to do hands it to one that is waiting for another.
//
// What images tell each other here orders none of the program's data.
#pragma once

#include <chrono>
#include <cstdint>

#include "node/wait_queue.hpp"

namespace cafetto::node {

// Returns false, and does nothing, while the cores are contended.
bool yield_unless_contended();

// Whether another image is ready to run on this core. If none is, sleeping would leave the core to
// another program for a slice.
bool is_core_wanted();

// Brings an image that has been woken, but has not got its core, to this one. Linux would not,
// since this core is no less busy.
void invite_woken_image();

// WaitQueue::sleep(), in sight of the other images. The queue is one of the control block's.
// Returns true if it was woken while the cores are contended.
bool sleep_in_sight(WaitQueue& queue, std::uint32_t ticket, std::chrono::nanoseconds timeout);

}  // namespace cafetto::node
