// The processors that this process may use.
//
// This is not hwloc's job here, because of start-up. With Debian's hwloc 2.9 and its plug-ins, a
// process that counts two cores takes 6.8 ms of CPU time, or 4.7 ms with all else filtered out, and
// 0.8 ms with this file; a whole job of two images takes 8 ms. Without the plug-ins it takes 1.2
// ms, but only a variable of the environment turns them off. And the copy that we loaded would
// replace the newer one that an MPI brings, which has the same name.
#pragma once

#include <vector>

namespace cafetto::os {

using Cpus = std::vector<int>;

// The inherited affinity, as the hardware threads of each core, ordered by socket and core.
std::vector<Cpus> allowed_cores();

// How many images can run at once: no more than the control groups' CPU quota pays for.
int usable_core_count();
int usable_cpu_count();

// Splits `cores` into `parts` runs of neighbours, keeping cores whole if there are enough.
// Returns nothing if there are fewer hardware threads than parts.
std::vector<Cpus> share_out(const std::vector<Cpus>& cores, int parts);

// Failure is not an error: the process merely stays unpinned.
void pin_to(const Cpus& cpus);

}  // namespace cafetto::os
