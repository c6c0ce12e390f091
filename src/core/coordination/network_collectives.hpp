// Collectives among the leaders of a team's nodes, in O(log nodes) rounds.
#pragma once

#include "core/coordination/reduction.hpp"
#include "core/coordination/team_link.hpp"
#include "core/data/section.hpp"

namespace cafetto::core {

// Combines in the order of the nodes, and gives all leaders the same bits.
void reduce_across_nodes(TeamLink& link, const Section& data, const Reduction& reduction);

void broadcast_across_nodes(TeamLink& link, const Section& data, int source_node);

}  // namespace cafetto::core
