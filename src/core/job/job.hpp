// This image's place in the job, and what it knows of the others.
// A `rank` counts the images of the whole job from 0. An `image` counts those of a team from 1.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "node/node.hpp"
#include "support/assert.hpp"
#include "transport/transport.hpp"

namespace cafetto::core {

using node::ImageState;

struct Job {
  bool started = false;
  bool spans_nodes = false;
  int rank = 0;
  int size = 0;
  std::uint64_t seed = 0;  // the same on all images, and new in every run
  // By rank.
  const int* node_leaders = nullptr;
  const int* node_indices = nullptr;
  const std::uintptr_t* coarray_bases = nullptr;  // in that image's own address space
  transport::Transport* transport = nullptr;      // null under our own supervisor
};

inline constinit Job job;

inline bool is_on_node(int rank) {
  return !job.spans_nodes || job.node_leaders[rank] == job.node_leaders[job.rank];
}

inline std::byte* coarray_base(int rank) { return pointer_to(job.coarray_bases[rank]); }

// Offsets wrap around, so that any address of an image has one.
inline std::size_t offset_on(int rank, std::uintptr_t address) {
  return address - job.coarray_bases[rank];
}
inline std::byte* address_at(int rank, std::size_t offset) {
  return pointer_to(job.coarray_bases[rank] + offset);
}

// Whether loads and stores reach that address of that image.
inline bool is_within_reach(int rank, const void* address) {
  return rank == job.rank || (is_on_node(rank) && node::here.mapping.contains(address));
}

// For an image on this node.
inline node::ImageRecord& record_of(int rank) {
  CAFETTO_ASSERT(rank >= 0 && rank < job.size && is_on_node(rank));
  return node::here.record(job.node_indices[rank]);
}

}  // namespace cafetto::core
