// The MPI transport: two-sided messages.
#include <cstdint>
#include <deque>
#include <vector>

#include "transport/mpi/fault_tolerance.hpp"
#include "transport/mpi_session.hpp"
#include "transport/mpich_version.hpp"

namespace cafetto::transport {
namespace {

constexpr std::size_t receives_posted = 4;

// Just under Open MPI's limit for sending over TCP without a handshake.
constexpr std::size_t message_limit = std::size_t{63} * 1024;

// A message's tag counts those between its pair of processes. Every MPI has this many tags.
constexpr int tags = 32768;

// In MPICH 5 over UCX, a receive from any source never completes if its message has come first.
// The code at fault dates from 4.3. Probing instead costs up to a tenth more time.
bool can_receive_from_any_source() {
  const std::string version = library_version();
  return version.starts_with("Open MPI") || is_mpich_before(4, 3, version);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow requests through the queues
class Mpi final : public MpiSession, Messages {
 public:
  explicit Mpi(const Options& options)
      : MpiSession(options), peers_(static_cast<std::size_t>(size())) {}

  Messages* messages() override { return this; }
  [[nodiscard]] std::size_t largest_message() const override { return message_limit; }

  void send(int to, std::byte* data, std::size_t size) override {
    Transfer& transfer = sending_.emplace_back(Transfer{data, to});
    const int result = CAFETTO_MPI(Isend)(data, static_cast<int>(size), MPI_BYTE, to,
                                          advance(peer(to).tag_to), comm(), &transfer.request);
    if (!succeeded(result, to)) transfer.request = MPI_REQUEST_NULL;
  }

  // A send to a dead process may never complete. What the library still reads for it is no matter.
  std::byte* next_sent() override {
    if (sending_.empty()) return nullptr;
    Transfer& oldest = sending_.front();
    if (!peer(oldest.peer).is_lost) {
      int done = 0;
      const int result = CAFETTO_MPI(Test)(&oldest.request, &done, MPI_STATUS_IGNORE);
      if (succeeded(result, oldest.peer) && done == 0) return nullptr;
    }
    std::byte* data = oldest.data;
    sending_.pop_front();
    return data;
  }

  // Receives match in the order in which they were posted, so taking them in that order keeps each
  // sender's messages in theirs. But one that a dead process has matched may never complete, so
  // after a loss the tags keep the order.
  bool receive(Message& message) override {
    if (receives_from_any_source_ && !has_losses_) {
      while (receiving_.size() < receives_posted) post_receive(MPI_ANY_SOURCE);
    } else if (receiving_.size() < receives_posted || has_losses_) {
      post_receive_for_next_arrival();
    }
    for (auto transfer = receiving_.begin(); transfer != receiving_.end(); ++transfer) {
      if (has_arrived(*transfer) && transfer->tag == peer(transfer->peer).tag_from) {
        advance(peer(transfer->peer).tag_from);
        message = {transfer->peer, transfer->data, static_cast<std::size_t>(transfer->size)};
        receiving_.erase(transfer);
        return true;
      }
      if (!has_losses_) break;
    }
    return false;
  }

  void release(const Message& message) override {
    spare_.push_back(const_cast<std::byte*>(message.data));
  }

  [[nodiscard]] bool survives_losses() const override { return fault_tolerance_.survives(); }

  bool next_loss(Loss& loss) override {
    if (unreported_.empty()) return false;
    loss = {unreported_.back(), "MPI's connection to it has broken"};
    unreported_.pop_back();
    return true;
  }

  void forget(int rank) override { peer(rank).is_lost = has_losses_ = true; }

 private:
  struct Transfer {
    std::byte* data;
    int peer;  // negative until a receive has completed
    MPI_Request request = MPI_REQUEST_NULL;
    int tag = 0;
    int size = 0;
  };

  struct Peer {
    std::uint16_t tag_to = 0;
    std::uint16_t tag_from = 0;
    bool is_lost = false;
  };

  Peer& peer(int rank) { return peers_[static_cast<std::size_t>(rank)]; }

  static int advance(std::uint16_t& tag) {
    return std::exchange(tag, static_cast<std::uint16_t>((tag + 1) % tags));
  }

  // Ends the job for an error that no death explains.
  bool succeeded(int result, int rank) {
    if (result == MPI_SUCCESS) return true;
    const std::vector<int> dead = fault_tolerance_.find_dead(result, rank, comm());
    if (dead.empty()) check(result);
    for (const int lost : dead) {
      if (!peer(lost).is_lost) unreported_.push_back(lost);
      forget(lost);
    }
    return false;
  }

  bool has_arrived(Transfer& transfer) {
    if (transfer.request == MPI_REQUEST_NULL) return transfer.peer >= 0;
    int done = 0;
    MPI_Status status{};
    status.MPI_SOURCE = MPI_ANY_SOURCE;
    const int result = CAFETTO_MPI(Test)(&transfer.request, &done, &status);
    // Open MPI 5 may report a death with a receive that a living process has completed.
    const bool is_sound = succeeded(result, MPI_ANY_SOURCE) ||
                          (status.MPI_SOURCE >= 0 && !peer(status.MPI_SOURCE).is_lost);
    if (!is_sound || done == 0) return false;
    check(CAFETTO_MPI(Get_count)(&status, MPI_BYTE, &transfer.size));
    transfer.peer = status.MPI_SOURCE;
    transfer.tag = status.MPI_TAG;
    return true;
  }

  void close_library() override {
    for (Transfer& transfer : receiving_) {
      if (transfer.request == MPI_REQUEST_NULL) continue;
      check(CAFETTO_MPI(Cancel)(&transfer.request));
      check(CAFETTO_MPI(Wait)(&transfer.request, MPI_STATUS_IGNORE));
    }
  }

  void post_receive_for_next_arrival() {
    int found = 0;
    MPI_Status status;
    const int result = CAFETTO_MPI(Iprobe)(MPI_ANY_SOURCE, MPI_ANY_TAG, comm(), &found, &status);
    if (succeeded(result, MPI_ANY_SOURCE) && found != 0) post_receive(status.MPI_SOURCE);
  }

  void post_receive(int source) {
    if (spare_.empty()) spare_.push_back(new std::byte[message_limit]);
    Transfer& transfer = receiving_.emplace_back(Transfer{spare_.back(), -1});
    spare_.pop_back();
    const int result = CAFETTO_MPI(Irecv)(transfer.data, message_limit, MPI_BYTE, source,
                                          MPI_ANY_TAG, comm(), &transfer.request);
    if (!succeeded(result, source)) transfer.request = MPI_REQUEST_NULL;
  }

  bool receives_from_any_source_ = can_receive_from_any_source();
  FaultTolerance fault_tolerance_;
  std::vector<Peer> peers_;
  bool has_losses_ = false;
  std::vector<int> unreported_;
  std::deque<Transfer> sending_;
  std::deque<Transfer> receiving_;
  std::vector<std::byte*> spare_;
};
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace

Transport* cafetto_open_transport_3(const Options& options) { return new Mpi(options); }

}  // namespace cafetto::transport
