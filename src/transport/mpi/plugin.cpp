// The MPI transport: two-sided messages.
#include <deque>
#include <vector>

#include "transport/mpi_session.hpp"
#include "transport/mpich_version.hpp"

namespace cafetto::transport {
namespace {

constexpr int tag = 0;
constexpr std::size_t receives_posted = 4;

// Just under Open MPI's limit for sending over TCP without a handshake.
constexpr std::size_t message_limit = std::size_t{63} * 1024;

// In MPICH 5 over UCX, a receive from any source never completes if its message has come first.
// The code at fault dates from 4.3. Probing instead costs up to a tenth more time.
bool can_receive_from_any_source() {
  return library_version_has("Open MPI") || is_mpich_before_4(3);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow requests through the queues
class Mpi final : public MpiSession, Messages {
 public:
  explicit Mpi(const Options& options) : MpiSession(options) {}

  Messages* messages() override { return this; }
  [[nodiscard]] std::size_t largest_message() const override { return message_limit; }

  void send(int to, std::byte* data, std::size_t size) override {
    Transfer& transfer = sending_.emplace_back(Transfer{data});
    check(MPI_Isend(data, static_cast<int>(size), MPI_BYTE, to, tag, comm(), &transfer.request));
  }

  std::byte* next_sent() override { return take_if_done(sending_, MPI_STATUS_IGNORE); }

  // Receives match in the order in which they were posted, so taking them in that order keeps
  // each sender's messages in theirs.
  bool receive(Message& message) override {
    if (receives_from_any_source_) {
      while (receiving_.size() < receives_posted) post_receive(MPI_ANY_SOURCE);
    } else if (receiving_.size() < receives_posted) {
      post_receive_for_next_arrival();
    }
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

 private:
  struct Transfer {
    std::byte* data;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  void close_library() override {
    for (Transfer& transfer : receiving_) {
      check(MPI_Cancel(&transfer.request));
      check(MPI_Wait(&transfer.request, MPI_STATUS_IGNORE));
    }
  }

  void post_receive_for_next_arrival() {
    int found = 0;
    MPI_Status status;
    check(MPI_Iprobe(MPI_ANY_SOURCE, tag, comm(), &found, &status));
    if (found != 0) post_receive(status.MPI_SOURCE);
  }

  void post_receive(int source) {
    if (spare_.empty()) spare_.push_back(new std::byte[message_limit]);
    Transfer& transfer = receiving_.emplace_back(Transfer{spare_.back()});
    spare_.pop_back();
    check(
        MPI_Irecv(transfer.data, message_limit, MPI_BYTE, source, tag, comm(), &transfer.request));
  }

  std::byte* take_if_done(std::deque<Transfer>& transfers, MPI_Status* status) const {
    int done = 0;
    if (!transfers.empty()) check(MPI_Test(&transfers.front().request, &done, status));
    if (done == 0) return nullptr;
    std::byte* data = transfers.front().data;
    transfers.pop_front();
    return data;
  }

  bool receives_from_any_source_ = can_receive_from_any_source();
  std::deque<Transfer> sending_;
  std::deque<Transfer> receiving_;
  std::vector<std::byte*> spare_;
};
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace

Transport* cafetto_open_transport_2(const Options& options) { return new Mpi(options); }

}  // namespace cafetto::transport
