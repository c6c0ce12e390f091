// A binary tree over a group of images that closes over those that are gone. A member's parent is
// its nearest ancestor that is left. If there is none it is the first member left, which is the
// root.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "network/endpoint.hpp"

namespace cafetto::network {

struct Group {
  std::span<const int> ranks;  // by position; empty for all images in their order
  std::size_t size;
  std::size_t own_position;
  bool (*is_gone)(int rank);

  [[nodiscard]] int rank_at(std::size_t position) const {
    return ranks.empty() ? static_cast<int>(position) : ranks[position];
  }
};

// All by rank, and by what this image knows now.
struct Relatives {
  int parent = no_rank;
  std::vector<int> children;
  std::vector<int> passed_over;  // on the way to them
};

Relatives relatives_in(const Group& group);

}  // namespace cafetto::network
