// The MPI transport. It is not linked to MPI: the runtime loads the library that goes with the
// launcher first, so one build serves every MPI with the same binary interface.
#include <mpi.h>

#include <array>
#include <deque>
#include <string>
#include <vector>

#include "transport/transport.hpp"

namespace cafetto::transport {
namespace {

constexpr int tag = 0;
constexpr std::size_t receives_posted = 4;

// Just under Open MPI's limit for sending over TCP without a handshake.
constexpr std::size_t message_limit = std::size_t{63} * 1024;

class Mpi final : public Transport {
 public:
  explicit Mpi(const Options& options) : options_(options) {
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

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] std::size_t largest_message() const override { return message_limit; }

  void allgather(const void* own, void* all, std::size_t bytes) override {
    const auto count = static_cast<int>(bytes);
    check(MPI_Allgather(own, count, MPI_BYTE, all, count, MPI_BYTE, comm_));
  }

  void send(int to, std::byte* data, std::size_t size) override {
    Transfer& transfer = sending_.emplace_back(Transfer{data});
    check(MPI_Isend(data, static_cast<int>(size), MPI_BYTE, to, tag, comm_, &transfer.request));
  }

  std::byte* next_sent() override { return take_if_done(sending_, MPI_STATUS_IGNORE); }

  // Receives match in the order in which they were posted, so taking them in that order keeps
  // each sender's messages in theirs.
  bool receive(Message& message) override {
    while (receiving_.size() < receives_posted) post_receive();
    MPI_Status status;
    const std::byte* data = take_if_done(receiving_, &status);
    if (data == nullptr) return false;
    int size = 0;
    check(MPI_Get_count(&status, MPI_BYTE, &size));
    message = {status.MPI_SOURCE, data, static_cast<std::size_t>(size)};
    return true;
  }

  void release(const Message& message) override {
    spare_.push_back(const_cast<std::byte*>(message.data));
  }

  bool communicator(const int* ranks, int count, int& handle) override {
    MPI_Comm result = MPI_COMM_WORLD;
    if (ranks != nullptr) {
      MPI_Group everyone = MPI_GROUP_NULL;
      MPI_Group members = MPI_GROUP_NULL;
      check(MPI_Comm_group(MPI_COMM_WORLD, &everyone));
      check(MPI_Group_incl(everyone, count, ranks, &members));
      check(MPI_Comm_create_group(MPI_COMM_WORLD, members, tag, &result));
      check(MPI_Group_free(&members));
      check(MPI_Group_free(&everyone));
    }
    handle = MPI_Comm_c2f(result);
    return true;
  }

  void close() override {
    closed_ = true;
    for (Transfer& transfer : receiving_) {
      check(MPI_Cancel(&transfer.request));
      check(MPI_Wait(&transfer.request, MPI_STATUS_IGNORE));
    }
    check(MPI_Comm_free(&comm_));
    if (!finalizing_) check(PMPI_Finalize());
  }

  // Open MPI returns the first exit status anyway. Hydra mixes in those of the processes it kills.
  void abort([[maybe_unused]] int status) override {
#ifndef OPEN_MPI
    PMPI_Abort(MPI_COMM_WORLD, status);
#endif
  }

 private:
  struct Transfer {
    std::byte* data;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  // The profiling names, because the runtime defines MPI_Init and MPI_Finalize for the program.
  void initialize() const {
    const int wanted = options_.shared_with_program ? MPI_THREAD_MULTIPLE : MPI_THREAD_SERIALIZED;
    int initialized = 0;
    int provided = 0;
    check(MPI_Initialized(&initialized));
    check(initialized != 0 ? MPI_Query_thread(&provided)
                           : PMPI_Init_thread(nullptr, nullptr, wanted, &provided));
    if (provided >= wanted) return;
    options_.fail(initialized != 0 ? "MPI was initialized without MPI_THREAD_MULTIPLE; link "
                                     "Cafetto before MPI, as caf does"
                                   : "this MPI library does not support threads");
  }

  static int on_finalize(MPI_Comm /*comm*/, int /*key*/, void* self, void* /*state*/) {
    auto& transport = *static_cast<Mpi*>(self);
    transport.finalizing_ = true;
    if (!transport.closed_) transport.options_.closing();
    return MPI_SUCCESS;
  }

  void post_receive() {
    if (spare_.empty()) spare_.push_back(new std::byte[message_limit]);
    Transfer& transfer = receiving_.emplace_back(Transfer{spare_.back()});
    spare_.pop_back();
    check(MPI_Irecv(transfer.data, message_limit, MPI_BYTE, MPI_ANY_SOURCE, tag, comm_,
                    &transfer.request));
  }

  std::byte* take_if_done(std::deque<Transfer>& transfers, MPI_Status* status) const {
    int done = 0;
    if (!transfers.empty()) check(MPI_Test(&transfers.front().request, &done, status));
    if (done == 0) return nullptr;
    std::byte* data = transfers.front().data;
    transfers.pop_front();
    return data;
  }

  void check(int result) const {
    if (result == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> cause{};
    int length = 0;
    MPI_Error_string(result, cause.data(), &length);
    options_.fail((std::string("MPI failed: ") + cause.data()).c_str());
  }

  Options options_;
  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  bool closed_ = false;
  bool finalizing_ = false;
  std::deque<Transfer> sending_;
  std::deque<Transfer> receiving_;
  std::vector<std::byte*> spare_;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] Transport* cafetto_open_transport_1(
    const Options& options) {
  return new Mpi(options);
}

}  // namespace cafetto::transport
