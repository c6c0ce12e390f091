// The partners of a node in the rounds of recursive doubling.
#pragma once

#include <bit>

#include "core/coordination/team_link.hpp"

namespace cafetto::core {

// Its corners are the largest power of two of the nodes. Of the first few pairs of nodes, the
// second stands for both.
struct Cube {
  explicit Cube(const TeamLink& link)
      : size(static_cast<int>(std::bit_floor(static_cast<unsigned>(link.node_count())))),
        pairs(link.node_count() - size),
        own(corner_of(link.own_node())) {}

  [[nodiscard]] int corner_of(int node) const { return node < 2 * pairs ? node / 2 : node - pairs; }
  [[nodiscard]] bool is_paired() const { return own < pairs; }

  [[nodiscard]] int partner(int distance) const {
    const int corner = own ^ distance;
    return corner < pairs ? 2 * corner + 1 : corner + pairs;
  }

  int size;
  int pairs;
  int own;
};

}  // namespace cafetto::core
