// Runs a job through an MPI launcher, with a shepherd for each image, so that it behaves as one
// under node::supervise() does.
#pragma once

#include "mpi_launch.hpp"

namespace cafetto::tools {

// Returns the job's exit status. If a signal ends the job, this process dies by it too.
int run_and_watch(const Mpiexec& mpiexec, const Arguments& command, int image_count);

}  // namespace cafetto::tools
