// Messages and bulk transfers by MPI's sends and receives.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "support/zeroed_table.hpp"
#include "transport/mpi/fault_tolerance.hpp"
#include "transport/mpi_session.hpp"
#include "transport/mpich_version.hpp"

namespace cafetto::transport {

constexpr std::size_t receives_posted = 4;

// Just under Open MPI's limit for sending over TCP without a handshake.
constexpr std::size_t message_limit = std::size_t{63} * 1024;

// In MPICH 5 over UCX, a receive from any source never completes if its message has come first.
// The code at fault dates from 4.3. Probing instead costs up to a tenth more time.
inline bool can_receive_from_any_source() {
  const std::string version = library_version();
  return version.starts_with("Open MPI") || is_mpich_before(4, 3, version);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow requests through the queues
class MpiMessages final : public Messages, BulkTransfers {
 public:
  // Collective.
  explicit MpiMessages(const MpiSession& session)
      : session_(session), peers_(static_cast<std::size_t>(session.size())) {
    check(CAFETTO_MPI(Comm_dup)(comm(), &bulk_comm_));
  }

  void close() {
    for (Transfer& transfer : receiving_) {
      if (transfer.request == MPI_REQUEST_NULL) continue;
      check(CAFETTO_MPI(Cancel)(&transfer.request));
      check(CAFETTO_MPI(Wait)(&transfer.request, MPI_STATUS_IGNORE));
    }
    check(PMPI_Comm_free(&bulk_comm_));
  }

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

  BulkTransfers* bulk_transfers() override { return this; }

  Request start_send(int to, unsigned tag, const std::byte* data, std::size_t size) override {
    auto* transfer = new Transfer{nullptr, to};
    return started(transfer,
                   CAFETTO_MPI(Isend)(data, static_cast<int>(size), MPI_BYTE, to,
                                      static_cast<int>(tag), bulk_comm_, &transfer->request));
  }

  Request start_receive(int from, unsigned tag, std::byte* data, std::size_t size) override {
    auto* transfer = new Transfer{nullptr, from};
    return started(transfer,
                   CAFETTO_MPI(Irecv)(data, static_cast<int>(size), MPI_BYTE, from,
                                      static_cast<int>(tag), bulk_comm_, &transfer->request));
  }

  bool has_completed(Request request) override {
    auto* transfer = static_cast<Transfer*>(request);
    if (peer(transfer->peer).is_lost) return false;
    int done = 0;
    const int result = CAFETTO_MPI(Test)(&transfer->request, &done, MPI_STATUS_IGNORE);
    if (!succeeded(result, transfer->peer) || done == 0) return false;
    delete transfer;
    return true;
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
    std::uint16_t tag_to;
    std::uint16_t tag_from;
    bool is_lost;
  };

  [[nodiscard]] MPI_Comm comm() const { return session_.comm(); }
  void check(int result) const { session_.check(result); }

  Peer& peer(int rank) { return peers_[static_cast<std::size_t>(rank)]; }

  // A message's tag counts those between its pair of processes.
  static int advance(std::uint16_t& tag) {
    return std::exchange(tag, static_cast<std::uint16_t>((tag + 1U) % tags));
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

  Request started(Transfer* transfer, int result) {
    succeeded(result, transfer->peer);
    return transfer;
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

  const MpiSession& session_;
  MPI_Comm bulk_comm_ = MPI_COMM_NULL;  // out of reach of the receives from any source
  bool receives_from_any_source_ = can_receive_from_any_source();
  FaultTolerance fault_tolerance_;
  ZeroedTable<Peer> peers_;
  bool has_losses_ = false;
  std::vector<int> unreported_;
  std::deque<Transfer> sending_;
  std::deque<Transfer> receiving_;
  std::vector<std::byte*> spare_;
};
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace cafetto::transport
