// Finds out which images share a machine, and joins those into nodes.
#pragma once

#include <cstdint>
#include <vector>

#include "transport/transport.hpp"

namespace cafetto::network {

struct Placement {
  std::vector<int> leaders;  // for each rank, the lowest rank on its node
  std::vector<int> indices;  // for each rank, its index on its node
  std::vector<std::uintptr_t> coarray_bases;
  std::uint64_t seed = 0;
  bool spans_nodes = false;
};

// Collective. Afterwards node::here is attached, all images hold their lifelines, and the process
// is pinned if cores allow.
Placement join_nodes(transport::Transport& transport);

}  // namespace cafetto::network
