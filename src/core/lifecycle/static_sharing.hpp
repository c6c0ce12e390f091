// Moves the static data of a program or library among the coarrays; see core/data/static_data.hpp.
#pragma once

#include "os/modules.hpp"

namespace cafetto::core {

// Collective over the initial team.
void share_static_data(const os::Segment& pages);

}  // namespace cafetto::core
