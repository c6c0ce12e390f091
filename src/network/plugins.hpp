// Loads the transport that goes with an MPI launcher.
#pragma once

#include "network/launcher.hpp"
#include "network/mpi_families.hpp"
#include "transport/transport.hpp"

namespace cafetto::network {

// The family of the MPI library that the program itself is linked to, or null.
const MpiFamily* programs_mpi();

// Throws if there is no plug-in, or if the library does not see the launcher's processes.
transport::Transport& open_transport(const Launcher& launcher, transport::Options options);

}  // namespace cafetto::network
