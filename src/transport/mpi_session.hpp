// The part of a transport that MPI provides whichever library moves the data: ranks, start-up,
// communicators for the program, and the end.
#pragma once

#include <mpi.h>

#include <array>
#include <string>

#include "transport/hydra_farewell.hpp"
#include "transport/shmem_ending.hpp"
#include "transport/transport.hpp"

namespace cafetto::transport {

class MpiSession : public Transport {
 public:
  [[nodiscard]] int rank() const final { return rank_; }
  [[nodiscard]] int size() const final { return size_; }

  void allgather(const void* own, void* all, std::size_t bytes) override {
    const auto count = static_cast<int>(bytes);
    check(MPI_Allgather(own, count, MPI_BYTE, all, count, MPI_BYTE, comm_));
  }

  bool communicator(const int* ranks, int count, int& handle) final {
    MPI_Comm result = MPI_COMM_WORLD;
    if (ranks != nullptr) {
      MPI_Group everyone = MPI_GROUP_NULL;
      MPI_Group members = MPI_GROUP_NULL;
      check(MPI_Comm_group(MPI_COMM_WORLD, &everyone));
      check(MPI_Group_incl(everyone, count, ranks, &members));
      check(MPI_Comm_create_group(MPI_COMM_WORLD, members, 0, &result));
      check(MPI_Group_free(&members));
      check(MPI_Group_free(&everyone));
    }
    handle = MPI_Comm_c2f(result);
    return true;
  }

  void close() final {
    closed_ = true;
    close_library();
    if (!finalizing_) finalize_shmem_if_started();
    int finalized = 0;
    check(MPI_Finalized(&finalized));
    if (finalized != 0) return;
    check(MPI_Comm_free(&comm_));
    if (finalizing_) return;
    if (!finalize_may_hang()) return check(PMPI_Finalize());
    if (!take_leave_of_hydra()) fail("MPICH's launcher has gone");
  }

  // Open MPI returns the first exit status anyway. Hydra mixes in those of the processes it kills.
  void abort([[maybe_unused]] int status) final {
#ifndef OPEN_MPI
    PMPI_Abort(MPI_COMM_WORLD, status);
#endif
  }

 protected:
  explicit MpiSession(const Options& options) : options_(options) {
    initialize();
    check(MPI_Comm_dup(MPI_COMM_WORLD, &comm_));
    check(MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN));
    check(MPI_Comm_rank(comm_, &rank_));
    check(MPI_Comm_size(comm_, &size_));
    // MPI_Finalize begins by deleting MPI_COMM_SELF's attributes, while MPI still works.
    int key = 0;
    check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &key, nullptr));
    check(MPI_Comm_set_attr(MPI_COMM_SELF, key, this));
  }
  ~MpiSession() = default;

  // Collective.
  virtual void close_library() {}

  [[nodiscard]] MPI_Comm comm() const { return comm_; }
  [[nodiscard]] int thread_level() const {
    return options_.shared_with_program ? MPI_THREAD_MULTIPLE : MPI_THREAD_SERIALIZED;
  }

  void fail(const std::string& cause) const { options_.fail(cause.c_str()); }

  void check(int result) const {
    if (result == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> cause{};
    int length = 0;
    MPI_Error_string(result, cause.data(), &length);
    fail(std::string("MPI failed: ") + cause.data());
  }

 private:
  // The profiling names, because the runtime defines MPI_Init and MPI_Finalize for the program.
  void initialize() const {
    int initialized = 0;
    int provided = 0;
    check(MPI_Initialized(&initialized));
    check(initialized != 0 ? MPI_Query_thread(&provided)
                           : PMPI_Init_thread(nullptr, nullptr, thread_level(), &provided));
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
  int rank_ = 0;
  int size_ = 0;
  bool closed_ = false;
  bool finalizing_ = false;
};

}  // namespace cafetto::transport
