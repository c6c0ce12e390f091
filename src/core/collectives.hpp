// The collective subroutines.
#pragma once

#include <cstddef>

#include "core/reduction.hpp"
#include "core/section.hpp"
#include "core/team.hpp"

namespace cafetto::core {

constexpr int every_image = 0;

// Combines in the order of the image indices, so all images and all runs get the same bits.
void reduce(Team& team, const Section& data, const Reduction& reduction, int result_image);

void broadcast(Team& team, const Section& data, int source_image);

struct Agreement {
  std::size_t smallest;
  std::size_t largest;
  bool all_succeeded;
};
Agreement agree_on_allocation(Team& team, std::size_t bytes, bool succeeded);

}  // namespace cafetto::core
