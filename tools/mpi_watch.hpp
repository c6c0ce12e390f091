// Runs an MPI launcher, and does not let it outlast a job whose link has been cut.
#pragma once

#include "installation.hpp"

namespace cafetto::tools {

// Returns the launcher's status.
int run_and_watch(const Arguments& mpiexec);

}  // namespace cafetto::tools
