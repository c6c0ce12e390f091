// Messages as UCX's active messages, or through eager rings.
#pragma once

#include <array>
#include <chrono>
#include <deque>
#include <thread>

#include "transport/ucx/eager_rings.hpp"
#include "transport/ucx/transfers.hpp"

namespace cafetto::transport {

class UcxMessages final : public Messages {
 public:
  UcxMessages(const MpiSession& session, UcxWorker& worker)
      : session_(session), worker_(worker), transfers_(worker, session.rank()), rings_(worker) {
    ucp_am_handler_param_t handler{};
    handler.field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_FLAGS |
                         UCP_AM_HANDLER_PARAM_FIELD_CB | UCP_AM_HANDLER_PARAM_FIELD_ARG;
    handler.id = message_id;
    handler.flags = UCP_AM_FLAG_WHOLE_MSG;
    handler.cb = on_message;
    handler.arg = this;
    worker.check(ucp_worker_set_am_recv_handler(worker.handle(), &handler));
    handler.id = greeting_id;
    handler.cb = on_greeting;
    worker.check(ucp_worker_set_am_recv_handler(worker.handle(), &handler));
    handler.id = invitation_id;
    handler.cb = on_invitation;
    worker.check(ucp_worker_set_am_recv_handler(worker.handle(), &handler));
    eagerly_.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS | UCP_OP_ATTR_FIELD_MEMORY_TYPE;
    eagerly_.flags = UCP_AM_SEND_FLAG_EAGER;
    eagerly_.memory_type = UCS_MEMORY_TYPE_HOST;
  }

  // Collective. Each process greets the next, so every machine sends and receives once.
  bool reaches_everyone() {
    using Clock = std::chrono::steady_clock;
    const auto deadline = Clock::now() + std::chrono::seconds(20);
    const int next = (session_.rank() + 1) % session_.size();
    if (ucp_ep_h endpoint = worker_.endpoint(next)) {
      void* request = ucp_am_send_nbx(endpoint, greeting_id, nullptr, 0, nullptr, 0, &eagerly_);
      if (UCS_PTR_IS_PTR(request)) ucp_request_free(request);
    }
    const auto progress = [&] {
      if (ucp_worker_progress(worker_.handle()) == 0) std::this_thread::yield();
    };
    while (!is_greeted_ && !worker_.peer(next).is_lost && Clock::now() < deadline) progress();
    // A greeting may need its sender until it has arrived.
    MPI_Request barrier = MPI_REQUEST_NULL;
    session_.check(CAFETTO_MPI(Ibarrier)(session_.comm(), &barrier));
    for (int done = 0; done == 0; progress()) {
      session_.check(CAFETTO_MPI(Test)(&barrier, &done, MPI_STATUS_IGNORE));
    }
    return session_.holds_everywhere(is_greeted_);
  }

  [[nodiscard]] std::size_t largest_message() const override { return message_limit; }

  void send(int to, std::byte* data, std::size_t size) override {
    const std::uint32_t number = worker_.peer(to).sent++;
    if (number == messages_before_ring) invite(to);
    if (rings_.send(to, number, data, size)) return sent_.push_back(data);
    void* request = nullptr;
    if (ucp_ep_h endpoint = worker_.endpoint(to)) {
      const Envelope envelope{session_.rank(), number};
      std::memcpy(data - sizeof envelope, &envelope, sizeof envelope);
      request = ucp_am_send_nbx(endpoint, message_id, nullptr, 0, data - sizeof envelope,
                                sizeof envelope + size, &eagerly_);
    }
    if (UCS_PTR_IS_PTR(request)) return sending_.push_back({data, to, request});
    if (UCS_PTR_IS_ERR(request)) worker_.lose(to, UCS_PTR_STATUS(request));
    sent_.push_back(data);
  }

  std::byte* next_sent() override {
    if (!sent_.empty()) {
      std::byte* data = sent_.back();
      sent_.pop_back();
      return data;
    }
    if (sending_.empty()) return nullptr;
    const Sending oldest = sending_.front();
    const ucs_status_t status = ucp_request_check_status(oldest.request);
    if (status == UCS_INPROGRESS && !worker_.peer(oldest.to).is_lost) return nullptr;
    if (UCS_STATUS_IS_ERR(status)) worker_.lose(oldest.to, status);
    ucp_request_free(oldest.request);
    sending_.pop_front();
    return oldest.data;
  }

  // A message can overtake another that goes by the other way, or over another rail.
  bool receive(Message& message) override {
    if (take_arrival(message)) return true;
    // A look at the rings takes far less than one at UCX, so a message is seen sooner this way.
    for (int looks = rings_.looks_per_poll(); looks > 0 && !look_at_rings(); --looks) continue;
    if (take_arrival(message)) return true;
    if (ucp_worker_progress(worker_.handle()) != 0) {
      answer_invitations();
      return take_arrival(message);
    }
    if (session_.options().shared_with_program && ++idle_polls_ % 256 == 0) advance_programs_mpi();
    return false;
  }

  void release(const Message& message) override {
    auto* envelope = const_cast<std::byte*>(message.data - sizeof(Envelope));
    if (reinterpret_cast<const Envelope*>(envelope)->sender == in_own_buffer) {
      spare_.push_back(envelope);
    } else {
      ucp_am_data_release(worker_.handle(), envelope);
    }
  }

  BulkTransfers* bulk_transfers() override { return &transfers_; }
  DirectAccess* direct_access() override {
    return session_.options().wants_direct_access ? &transfers_ : nullptr;
  }

  [[nodiscard]] int descriptor() const override { return worker_.descriptor(); }
  bool arm() override {
    return arrivals_.empty() && rings_.fall_asleep() && ucp_worker_arm(worker_.handle()) == UCS_OK;
  }

  [[nodiscard]] bool survives_losses() const override { return true; }
  bool next_loss(Loss& loss) override { return worker_.next_loss(loss); }
  void forget(int rank) override { worker_.peer(rank).is_lost = true; }

 private:
  static constexpr unsigned message_id = 0;
  static constexpr unsigned greeting_id = 1;
  static constexpr unsigned invitation_id = 2;
  static constexpr std::uint32_t messages_before_ring = 32;
  static constexpr std::size_t message_limit = std::size_t{63} * 1024;
  static constexpr int in_own_buffer = -1;  // in place of the sender, once that has been read

  struct Envelope {
    int sender;
    std::uint32_t number;
  };
  struct Sending {
    std::byte* data;
    int to;
    void* request;
  };
  struct Arrival {
    Message message;
    std::uint32_t number;
  };

  static ucs_status_t on_greeting(void* self, const void* /*header*/, std::size_t /*header_bytes*/,
                                  void* /*data*/, std::size_t /*bytes*/,
                                  const ucp_am_recv_param_t* /*parameters*/) {
    static_cast<UcxMessages*>(self)->is_greeted_ = true;
    return UCS_OK;
  }

  static ucs_status_t on_invitation(void* self, const void* /*header*/,
                                    std::size_t /*header_bytes*/, void* data, std::size_t bytes,
                                    const ucp_am_recv_param_t* /*parameters*/) {
    auto* start = static_cast<std::byte*>(data);
    static_cast<UcxMessages*>(self)->invitations_.emplace_back(start, start + bytes);
    return UCS_OK;
  }

  // Over TCP, UCX would imitate each put with a message and an answer.
  void invite(int rank) {
    ucp_ep_h endpoint = worker_.endpoint(rank);
    if (endpoint == nullptr ||
        !(session_.options().wants_direct_access || worker_.shares_machine(rank)))
      return;
    std::vector<std::byte> invitation = rings_.invite(rank);
    if (invitation.empty()) return;
    const Envelope envelope{session_.rank(), 0};
    const auto sender = std::as_bytes(std::span(&envelope, 1));
    invitation.insert(invitation.begin(), sender.begin(), sender.end());
    const std::vector<std::byte>& kept = invitations_sent_.emplace_back(std::move(invitation));
    void* request =
        ucp_am_send_nbx(endpoint, invitation_id, nullptr, 0, kept.data(), kept.size(), &eagerly_);
    if (UCS_PTR_IS_PTR(request)) ucp_request_free(request);
  }

  void answer_invitations() {
    for (; !invitations_.empty(); invitations_.pop_back()) {
      const std::span<const std::byte> invitation = invitations_.back();
      const int sender = envelope_of(invitation).sender;
      invite(sender);
      rings_.accept(sender, invitation.subspan(sizeof(Envelope)));
    }
  }

  static ucs_status_t on_message(void* self, const void* /*header*/, std::size_t /*header_bytes*/,
                                 void* data, std::size_t bytes,
                                 const ucp_am_recv_param_t* parameters) {
    const bool may_keep = (parameters->recv_attr & UCP_AM_RECV_ATTR_FLAG_DATA) != 0 &&
                          reinterpret_cast<std::uintptr_t>(data) % sizeof(Envelope) == 0;
    static_cast<UcxMessages*>(self)->note_arrival(static_cast<std::byte*>(data), bytes, may_keep);
    return may_keep ? UCS_INPROGRESS : UCS_OK;
  }

  [[nodiscard]] Envelope envelope_of(std::span<const std::byte> arrival) const {
    Envelope envelope{-1, 0};
    if (arrival.size() > sizeof envelope && arrival.size() <= sizeof envelope + message_limit)
      std::memcpy(&envelope, arrival.data(), sizeof envelope);
    if (envelope.sender < 0 || envelope.sender >= session_.size())
      session_.fail("a message is malformed: UCX has delivered no envelope");
    return envelope;
  }

  std::byte* own_buffer() {
    if (spare_.empty()) spare_.push_back(new std::byte[sizeof(Envelope) + message_limit]);
    std::byte* buffer = spare_.back();
    spare_.pop_back();
    new (buffer) Envelope{in_own_buffer, 0};
    return buffer;
  }

  void note_arrival(std::byte* data, std::size_t bytes, bool is_kept) {
    const Envelope envelope = envelope_of({data, bytes});
    if (!is_kept) {
      std::byte* copy = own_buffer();
      std::memcpy(copy + sizeof envelope, data + sizeof envelope, bytes - sizeof envelope);
      data = copy;
    }
    rings_.wake_for(envelope.sender);
    arrivals_.push_back(
        {{envelope.sender, data + sizeof envelope, bytes - sizeof envelope}, envelope.number});
  }

  bool look_at_rings() {
    const std::size_t before = arrivals_.size();
    rings_.poll([this](int sender, const EagerRings::Slot& slot) {
      std::byte* data = own_buffer() + sizeof(Envelope);
      std::memcpy(data, slot.words.data(), sizeof slot.words);
      arrivals_.push_back({{sender, data, slot.size}, slot.number});
    });
    return arrivals_.size() != before;
  }

  bool take_arrival(Message& message) {
    for (auto arrival = arrivals_.begin(); arrival != arrivals_.end(); ++arrival) {
      UcxWorker::Peer& sender = worker_.peer(arrival->message.sender);
      if (arrival->number != sender.received && !sender.is_lost) continue;
      ++sender.received;
      message = arrival->message;
      arrivals_.erase(arrival);
      return true;
    }
    return false;
  }

  // A partner may wait in MPI for a send that the program left pending.
  void advance_programs_mpi() const {
    int found = 0;
    session_.check(PMPI_Iprobe(session_.rank(), 0, session_.comm(), &found, MPI_STATUS_IGNORE));
  }

  const MpiSession& session_;
  UcxWorker& worker_;
  UcxTransfers transfers_;
  EagerRings rings_;
  std::vector<std::vector<std::byte>> invitations_;
  std::vector<std::vector<std::byte>> invitations_sent_;  // UCX may still read them
  ucp_request_param_t eagerly_{};
  std::vector<std::byte*> sent_;
  std::deque<Sending> sending_;
  std::vector<Arrival> arrivals_;
  std::vector<std::byte*> spare_;
  unsigned idle_polls_ = 0;
  bool is_greeted_ = false;
};

}  // namespace cafetto::transport
