// What a whole team does together: first on each node, then between nodes, then on each again.
#pragma once

#include "core/coordination/reduction.hpp"
#include "core/coordination/segment.hpp"
#include "core/coordination/team.hpp"
#include "core/data/section.hpp"

namespace cafetto::core {

// Returns the rank of a stopped or failed member, or -1.
int synchronize_survivors(Team& team, Stat stat = Stat::present);
void synchronize(Team& team, Stat stat = Stat::present);

constexpr int every_image = 0;

// The order of combination depends only on which images share a node, so all images and all runs
// get the same bits.
void reduce(Team& team, const Section& data, const Reduction& reduction, int result_image,
            Purpose purpose = Purpose::reduce);

// Without STAT=, which must then be absent on all images, it does not synchronize the nodes.
void broadcast(Team& team, const Section& data, int source_image, Stat stat = Stat::present);

}  // namespace cafetto::core
