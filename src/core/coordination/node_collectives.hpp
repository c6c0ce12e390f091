// Collectives among the members of a team on one node. The group has two members or more.
#pragma once

#include "core/coordination/node_group.hpp"
#include "core/coordination/reduction.hpp"
#include "core/data/section.hpp"

namespace cafetto::core {

constexpr int every_position = -1;

// Combines in the members' order.
void reduce_on_node(NodeGroup& group, const Section& data, const Reduction& reduction,
                    std::uint64_t label, int receiver);

void broadcast_on_node(NodeGroup& group, const Section& data, std::uint64_t label, int source);

}  // namespace cafetto::core
