// Recognizes an MPI launcher, and loads the transport that goes with it.
#pragma once

#include <optional>

#include "network/mpi_families.hpp"
#include "transport/transport.hpp"

namespace cafetto::network {

struct Launcher {
  const MpiFamily* family;  // null if it can start either
  int size;
};

// Nothing unless mpiexec or srun has started this process.
std::optional<Launcher> find_launcher();

// The family of the MPI library that the program itself is linked to, or null.
const MpiFamily* programs_mpi();

// Throws if there is no plug-in, or if the library does not see the launcher's processes.
transport::Transport& open_transport(const Launcher& launcher, transport::Options options);

}  // namespace cafetto::network
