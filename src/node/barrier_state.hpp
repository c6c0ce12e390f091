// The shared state of a barrier; see group_barrier.hpp.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "support/arithmetic.hpp"

namespace cafetto::node {

constexpr std::size_t barrier_payload_bytes = 112;

// One member's part of a barrier, in shared memory. It starts as zeros.
struct BarrierState {
  // Rounds alternate between two slots: nobody can be two rounds ahead of a member still reading.
  struct alignas(cache_line) Slot {
    std::atomic<std::uint64_t> round;  // release store, after the payload
    std::uint64_t label;
    std::array<std::byte, barrier_payload_bytes> payload;
  };
  struct alignas(cache_line) Counter {
    std::atomic<std::uint64_t> value;
  };
  std::array<Slot, 2> slots;
  std::array<Counter, 7> arrivals;  // by level, for the tree nodes that start at this member
  Counter completed_round;          // in the first member's state
};

}  // namespace cafetto::node
