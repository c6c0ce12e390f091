// Before version 4.2, MPICH over UCX hangs in a few of every hundred MPI_Finalize calls between
// hosts: one process waits for a peer to acknowledge its disconnection, while that peer sits in the
// launcher's barrier and no longer polls. So we take leave of the launcher ourselves, in the PMI-1
// wire protocol that Hydra and srun speak, and the connections end with the process.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>

#include "transport/mpi_calls.hpp"
#include "transport/mpich_version.hpp"

namespace cafetto::transport {

inline bool finalize_may_hang() {
  const std::string version = library_version();
  return is_mpich_before(4, 2, version) && version.find("ch4:ucx") != std::string::npos &&
         version.find("--with-pmi") == std::string::npos && std::getenv("PMI_FD") != nullptr;
}

// Collective, instead of MPI_Finalize. Returns false if the launcher did not answer.
inline bool take_leave_of_hydra() {
  const auto launcher = static_cast<int>(std::strtol(std::getenv("PMI_FD"), nullptr, 10));
  for (const std::string_view command : {"cmd=barrier_in\n", "cmd=finalize\n"}) {
    if (write(launcher, command.data(), command.size()) < 0) return false;
    for (char answer = 0; answer != '\n';) {
      const ssize_t bytes = read(launcher, &answer, 1);
      if (bytes == 0 || (bytes < 0 && errno != EINTR)) return false;
    }
  }
  return true;
}

}  // namespace cafetto::transport
