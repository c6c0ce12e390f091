// The part of a transport that MPI provides whichever library moves the data: ranks, start-up,
// communicators for the program, and the end.
#pragma once

#include <mpi.h>

#include <array>
#include <string>

#include "transport/hydra_farewell.hpp"
#include "transport/mpi_calls.hpp"
#include "transport/shmem_ending.hpp"
#include "transport/transport.hpp"

namespace cafetto::transport {

class MpiSession : public Transport {
 public:
  [[nodiscard]] int rank() const final { return rank_; }
  [[nodiscard]] int size() const final { return size_; }

  void allgather(const void* own, void* all, std::size_t bytes) override {
    const auto count = static_cast<int>(bytes);
    check(CAFETTO_MPI(Allgather)(own, count, MPI_BYTE, all, count, MPI_BYTE, comm_));
  }

  bool communicator(const int* ranks, int count, int& handle) final {
    MPI_Comm result = MPI_COMM_WORLD;
    if (ranks != nullptr) {
      MPI_Group everyone = MPI_GROUP_NULL;
      MPI_Group members = MPI_GROUP_NULL;
      check(CAFETTO_MPI(Comm_group)(team_parent_, &everyone));
      check(CAFETTO_MPI(Group_incl)(everyone, count, ranks, &members));
      check(CAFETTO_MPI(Comm_create_group)(team_parent_, members, 0, &result));
      check(CAFETTO_MPI(Group_free)(&members));
      check(CAFETTO_MPI(Group_free)(&everyone));
      MPI_Errhandler inherited = MPI_ERRHANDLER_NULL;
      check(CAFETTO_MPI(Comm_get_errhandler)(MPI_COMM_WORLD, &inherited));
      check(CAFETTO_MPI(Comm_set_errhandler)(result, inherited));
      check(CAFETTO_MPI(Errhandler_free)(&inherited));
    }
    handle = MPI_Comm_c2f(result);
    return true;
  }

  void close() final {
    closed_ = true;
    close_library();
    if (!finalizing_) options_.before_mpi_end();
    if (!finalizing_) finalize_shmem_if_started();
    int finalized = 0;
    check(PMPI_Finalized(&finalized));
    if (finalized != 0) return;
    check(PMPI_Comm_free(&comm_));
    if (team_parent_ != MPI_COMM_NULL) check(PMPI_Comm_free(&team_parent_));
    if (finalizing_) return;
    if (!finalize_may_hang())
      return check(library_function<decltype(PMPI_Finalize)>("PMPI_Finalize")());
    if (!take_leave_of_hydra()) fail("MPICH's launcher has gone");
  }

  // Open MPI returns the first exit status anyway. Hydra mixes in those of the processes it kills.
  void abort([[maybe_unused]] int status) final {
#ifndef OPEN_MPI
    PMPI_Abort(MPI_COMM_WORLD, status);
#endif
  }

  [[nodiscard]] MPI_Comm comm() const { return comm_; }
  [[nodiscard]] const Options& options() const { return options_; }

  // Collective.
  [[nodiscard]] bool holds_everywhere(bool holds_here) const {
    int holds = holds_here ? 1 : 0;
    check(CAFETTO_MPI(Allreduce)(MPI_IN_PLACE, &holds, 1, MPI_INT, MPI_MIN, comm_));
    return holds != 0;
  }

  void fail(const std::string& cause) const { options_.fail(cause.c_str()); }

  void check(int result) const {
    if (result == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> cause{};
    int length = 0;
    PMPI_Error_string(result, cause.data(), &length);
    fail(std::string("MPI failed: ") + cause.data());
  }

 protected:
  explicit MpiSession(const Options& options) : options_(options) {
    hides_calls = options.hides_calls;
    initialize();
    options.after_mpi_start();
    check(CAFETTO_MPI(Comm_dup)(MPI_COMM_WORLD, &comm_));
    check(CAFETTO_MPI(Comm_set_errhandler)(comm_, MPI_ERRORS_RETURN));
    if (options.shared_with_program) check(CAFETTO_MPI(Comm_dup)(comm_, &team_parent_));
    check(CAFETTO_MPI(Comm_rank)(comm_, &rank_));
    check(CAFETTO_MPI(Comm_size)(comm_, &size_));
    // MPI_Finalize begins by deleting MPI_COMM_SELF's attributes, while MPI still works.
    int key = 0;
    check(CAFETTO_MPI(Comm_create_keyval)(MPI_COMM_NULL_COPY_FN, on_finalize, &key, nullptr));
    check(CAFETTO_MPI(Comm_set_attr)(MPI_COMM_SELF, key, this));
  }
  ~MpiSession() = default;

  // Collective.
  virtual void close_library() {}

  [[nodiscard]] int thread_level() const {
    return options_.shared_with_program ? MPI_THREAD_MULTIPLE : MPI_THREAD_SERIALIZED;
  }

 private:
  void initialize() const {
    auto* start = library_function<decltype(PMPI_Init_thread)>("PMPI_Init_thread");
    int initialized = 0;
    int provided = 0;
    check(PMPI_Initialized(&initialized));
    check(initialized != 0 ? PMPI_Query_thread(&provided)
                           : start(nullptr, nullptr, thread_level(), &provided));
    if (provided >= thread_level()) return;
    fail(initialized != 0 ? "MPI was initialized without MPI_THREAD_MULTIPLE; link Cafetto before "
                            "MPI, as caf does"
                          : "this MPI library does not support threads");
  }

  static int on_finalize(MPI_Comm /*comm*/, int /*key*/, void* self, void* /*state*/) {
    auto& session = *static_cast<MpiSession*>(self);
    session.finalizing_ = true;
    if (!session.closed_) session.options_.closing();
    return MPI_SUCCESS;
  }

  Options options_;
  MPI_Comm comm_ = MPI_COMM_NULL;
  // Open MPI 4 creates a group's communicator with messages that any receive on the parent can
  // take.
  MPI_Comm team_parent_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  bool closed_ = false;
  bool finalizing_ = false;
};

}  // namespace cafetto::transport
