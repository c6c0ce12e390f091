// Chooses an MPI launcher for a program, and words its command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host_list.hpp"
#include "installation.hpp"
#include "network/mpi_families.hpp"

namespace cafetto::tools {

struct LinkedMpi {
  const network::MpiFamily* family;
  std::filesystem::path library;
};

std::optional<LinkedMpi> mpi_linked_to(const std::string& program);

struct MpiJob {
  int image_count;
  std::vector<Host> hosts;     // empty: this machine, or what a batch system has allotted
  Arguments passed_variables;  // besides those that we know to matter
  Arguments command;
  std::optional<LinkedMpi> linked;
};

// For this job and its images. Throws if this build lacks it.
void choose_transport(const std::string& name);

// Also sets the environment that the launcher needs.
Arguments mpiexec_command(const MpiJob& job);

}  // namespace cafetto::tools
