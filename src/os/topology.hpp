// The processors that this process may use.
#pragma once

#include <vector>

namespace cafetto::os {

using Cpus = std::vector<int>;

// The inherited affinity, as the hardware threads of each core, ordered by socket and core.
std::vector<Cpus> allowed_cores();

int allowed_cpu_count();

// Splits `cores` into `parts` runs of neighbours, keeping cores whole if there are enough.
// Returns nothing if there are fewer hardware threads than parts.
std::vector<Cpus> share_out(const std::vector<Cpus>& cores, int parts);

// Failure is not an error: the process merely stays unpinned.
void pin_to(const Cpus& cpus);

}  // namespace cafetto::os
