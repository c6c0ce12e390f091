// The part of the control block in which the images agree on their mapping. It starts as zeros.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "node/wait_queue.hpp"

namespace cafetto::node {

struct MappingVote {
  // What any image has asked for. Counting a vote publishes its share of these.
  std::atomic<std::uint32_t> taken_places;
  std::atomic<std::uint32_t> needs;
  std::atomic<std::size_t> bytes_given_up;

  std::atomic<int> votes;
  WaitQueue voters;

  // Each is set once, by the first image that knows it.
  std::atomic<std::uint64_t> outcome;
  std::atomic<int> segment_plus_one;
};

}  // namespace cafetto::node
