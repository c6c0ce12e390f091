// The transports that this build has, and why it lacks the others.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "network/mpi_families.hpp"

namespace cafetto::network {

struct Plugin {
  std::string_view name;    // GASNet's carry the conduit, as in "gasnet-udp"
  std::string_view family;  // of MPI; empty if the plug-in is missing for all
  bool is_built;
  // The library that it was built with, or why it is missing. It has no stored length, since conda
  // shortens paths when it installs.
  const char* detail;

  [[nodiscard]] std::string title() const;  // "armci (MPICH)"
  [[nodiscard]] std::string file_name() const;
};

std::span<const Plugin> all_plugins();

// CAFETTO_TRANSPORT, or for `auto` the best that this build has for this machine.
struct Choice {
  std::string transport;
  bool is_automatic;
  std::string reason;
};
Choice choose_transport();

// Whether an adapter can carry out puts and gets, or the user says to act as if.
bool wants_direct_access();

// Keeps UCX's messages out of the program's output, and spares users its warning that our settings
// for TCP are unused. UCX reads these two when it is loaded.
void quieten_ucx();

// Throws unless this build has `transport` for some MPI, and says what to install.
void require_transport(std::string_view transport);

// The preferred plug-in for `transport` under that MPI, or null.
const Plugin* find_plugin(std::string_view transport, const MpiFamily& family);

// The same, but throws if there is none. `why_this_mpi` ends in a verb, as in "the launcher is".
const Plugin& require_plugin(std::string_view transport, const MpiFamily& family,
                             std::string_view why_this_mpi);

// Whether Open MPI 5's fault tolerance can be turned on at no cost. It rules out UCX and the other
// layers for RDMA adapters.
bool fault_tolerance_is_free();

}  // namespace cafetto::network
