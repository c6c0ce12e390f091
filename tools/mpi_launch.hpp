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

// What the user has said in the launchers' own words; empty if nothing.
struct Mapping {
  std::string map_by;
  std::string rank_by;
  std::string bind_to;
  bool uses_hardware_threads = false;

  // Whether it asks for more than the images of one machine do by themselves.
  [[nodiscard]] bool needs_mpiexec() const;
};

struct MpiJob {
  int image_count;
  std::vector<Host> hosts;  // empty: this machine, or what a batch system has allotted
  Mapping mapping;
  Arguments passed_variables;  // also those that each host would otherwise keep
  std::optional<LinkedMpi> linked;
};

struct Mpiexec {
  Arguments words;  // up to the program
  const network::MpiFamily* family;
};

// For this job and its images. Throws if this build lacks it.
void choose_transport(const std::string& name);

// Also sets the environment that the launcher needs.
Mpiexec mpiexec_command(const MpiJob& job);

}  // namespace cafetto::tools
