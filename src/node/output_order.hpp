// Keeps the output of different images in the order that their synchronization gives it.
#pragma once

#include <atomic>

namespace cafetto::node {

extern constinit std::atomic<bool> output_may_be_in_flight;

inline void note_output() { output_may_be_in_flight.store(true, std::memory_order_relaxed); }

// Replaces the supervisor's relay in a job that has none.
extern void (*forward_output)();

void wait_for_output_relay();

// Call before letting another image go on.
inline void order_output() {
  if (output_may_be_in_flight.load(std::memory_order_relaxed)) [[unlikely]] {
    wait_for_output_relay();
  }
}

}  // namespace cafetto::node
