// What each MPI does when a process dies and the launcher lets the others live.
//
//   Open MPI 4  goes on, and never says so.
//   Open MPI 5  aborts, unless its fault tolerance (ULFM) is on. Then it lists the dead.
//   MPICH 4     returns an error from transfers to that process.
//   MPICH 5     crashes in MPI_Isend over UCX, and aborts over libfabric.
#pragma once

#include <csignal>
#include <numeric>
#include <vector>

#include "transport/mpi_calls.hpp"
#include "transport/mpich_version.hpp"

namespace cafetto::transport {

class FaultTolerance {
 public:
  // Open MPI's writes to a dead process raise SIGPIPE. Unlike SIG_IGN, a handler is not inherited.
  FaultTolerance() {
    struct sigaction action {};
    sigaction(SIGPIPE, nullptr, &action);
    if (!(is_open_mpi_4_ || has_ulfm_) || action.sa_handler != SIG_DFL) return;
    action.sa_handler = [](int /*signal*/) {};
    action.sa_flags = SA_RESTART;
    sigaction(SIGPIPE, &action, nullptr);
  }

  [[nodiscard]] bool survives() const { return is_open_mpi_4_ || has_ulfm_ || is_mpich_4_; }

  // The processes whose death explains `error`, from a transfer with `peer` or, if that is
  // negative, with any. Empty for any other error.
  [[nodiscard]] std::vector<int> find_dead(int error, int peer, MPI_Comm comm) const {
    int kind = 0;
    PMPI_Error_class(error, &kind);
    if (has_ulfm_ && (kind == process_failed || kind == process_failed_pending)) {
      return acknowledge_failures(comm);
    }
    if (is_mpich_4_ && kind == MPI_ERR_OTHER && peer >= 0) return {peer};
    return {};
  }

 private:
  // Open MPI 5's classes of errors, which the headers of version 4 lack.
  static constexpr int process_failed = 75;
  static constexpr int process_failed_pending = 76;

  static bool is_ulfm_on() {
    const void* flag = dlsym(RTLD_DEFAULT, "ompi_ftmpi_enabled");
    return flag != nullptr && *static_cast<const bool*>(flag);
  }

  // Until then, receives from any source fail.
  static std::vector<int> acknowledge_failures(MPI_Comm comm) {
    MPI_Group dead = MPI_GROUP_NULL;
    MPI_Group everyone = MPI_GROUP_NULL;
    library_function<int(MPI_Comm)>("PMPIX_Comm_failure_ack")(comm);
    library_function<int(MPI_Comm, MPI_Group*)>("PMPIX_Comm_failure_get_acked")(comm, &dead);
    PMPI_Comm_group(comm, &everyone);
    int count = 0;
    PMPI_Group_size(dead, &count);
    std::vector<int> positions(static_cast<std::size_t>(count));
    std::iota(positions.begin(), positions.end(), 0);
    std::vector<int> ranks(positions.size());
    PMPI_Group_translate_ranks(dead, count, positions.data(), everyone, ranks.data());
    PMPI_Group_free(&dead);
    PMPI_Group_free(&everyone);
    return ranks;
  }

  bool is_open_mpi_4_ = library_version().starts_with("Open MPI v4.");
  bool has_ulfm_ = is_ulfm_on();
  bool is_mpich_4_ =
      is_mpich_before(5, 0, library_version()) && !is_mpich_before(4, 0, library_version());
};

}  // namespace cafetto::transport
