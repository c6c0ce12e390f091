// UCX's context, its worker, and the endpoints to other processes, which open on first use.
#pragma once

#include <ucp/api/ucp.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "support/zeroed_table.hpp"
#include "transport/mpi_session.hpp"

namespace cafetto::transport {

class UcxWorker {
 public:
  struct Peer {
    ucp_ep_h endpoint;
    UcxWorker* worker;
    bool is_lost;
    std::uint32_t sent;
    std::uint32_t received;
  };

  // Leaves a problem() if UCX does not start.
  explicit UcxWorker(const MpiSession& session)
      : session_(session), peers_(static_cast<std::size_t>(session.size())) {
    ucp_params_t wanted{};
    wanted.field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_TAG_SENDER_MASK |
                        UCP_PARAM_FIELD_ESTIMATED_NUM_EPS;
    wanted.features = UCP_FEATURE_AM | UCP_FEATURE_TAG | UCP_FEATURE_RMA | UCP_FEATURE_WAKEUP;
    wanted.tag_sender_mask = ~ucp_tag_t{0} << 32U;
    wanted.estimated_num_eps = static_cast<std::size_t>(session.size());
    ucp_worker_params_t use{};
    use.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE;
    use.thread_mode = UCS_THREAD_MODE_SERIALIZED;
    static_cast<void>(starts(ucp_init(&wanted, nullptr, &context_)) &&
                      starts(ucp_worker_create(context_, &use, &worker_)) &&
                      starts(ucp_worker_get_efd(worker_, &descriptor_)));
  }

  // Collective.
  void exchange_addresses(Transport& transport) {
    ucp_address_t* address = nullptr;
    std::size_t bytes = 0;
    check(ucp_worker_get_address(worker_, &address, &bytes));
    std::vector<std::size_t> sizes(static_cast<std::size_t>(transport.size()));
    transport.allgather(&bytes, sizes.data(), sizeof bytes);
    const std::size_t machine = session_.options().machine;
    address_bytes_ = sizeof machine + std::ranges::max(sizes);
    std::vector<std::byte> own(address_bytes_);
    std::memcpy(own.data(), &machine, sizeof machine);
    std::memcpy(own.data() + sizeof machine, address, bytes);
    ucp_worker_release_address(worker_, address);
    std::vector<std::byte> all(address_bytes_ * sizes.size());
    transport.allgather(own.data(), all.data(), own.size());
    addresses_ = session_.options().share_table(all.data(), all.size());
  }

  [[nodiscard]] const std::string& problem() const { return problem_; }
  [[nodiscard]] ucp_context_h context() const { return context_; }
  [[nodiscard]] ucp_worker_h handle() const { return worker_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  Peer& peer(int rank) { return peers_[static_cast<std::size_t>(rank)]; }

  [[nodiscard]] bool shares_machine(int rank) const {
    const std::size_t machine = session_.options().machine;
    return std::memcmp(entry_of(rank), &machine, sizeof machine) == 0;
  }

  // Null if the process is lost.
  ucp_ep_h endpoint(int rank) {
    Peer& other = peer(rank);
    if (other.endpoint == nullptr && !other.is_lost) [[unlikely]] {
      connect(rank);
    }
    return other.is_lost ? nullptr : other.endpoint;
  }

  // Whatever fails between two processes does so for good.
  void lose(int rank, ucs_status_t cause) {
    if (std::exchange(peer(rank).is_lost, true)) return;
    unreported_.push_back({rank, ucs_status_string(cause)});
  }

  bool next_loss(Loss& loss) {
    if (unreported_.empty()) return false;
    loss = unreported_.back();
    unreported_.pop_back();
    return true;
  }

  void check(ucs_status_t status) const {
    if (status != UCS_OK) session_.fail(std::string("UCX failed: ") + ucs_status_string(status));
  }

 private:
  bool starts(ucs_status_t status) {
    if (status != UCS_OK) problem_ = ucs_status_string(status);
    return status == UCS_OK;
  }

  [[nodiscard]] const std::byte* entry_of(int rank) const {
    return addresses_ + static_cast<std::size_t>(rank) * address_bytes_;
  }

  void connect(int rank) {
    Peer& other = peer(rank);
    other.worker = this;
    ucp_ep_params_t parameters{};
    parameters.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS;
    parameters.address =
        reinterpret_cast<const ucp_address_t*>(entry_of(rank) + sizeof Options::machine);
    // Within a machine, an endpoint that reports deaths would copy all data twice.
    if (!shares_machine(rank)) {
      parameters.field_mask |=
          UCP_EP_PARAM_FIELD_ERR_HANDLER | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE;
      parameters.err_mode = UCP_ERR_HANDLING_MODE_PEER;
      parameters.err_handler = {on_error, &other};
    }
    const ucs_status_t status = ucp_ep_create(worker_, &parameters, &other.endpoint);
    if (status != UCS_OK) lose(rank, status);
  }

  static void on_error(void* argument, ucp_ep_h /*endpoint*/, ucs_status_t cause) {
    auto* other = static_cast<Peer*>(argument);
    other->worker->lose(static_cast<int>(other - &other->worker->peer(0)), cause);
  }

  const MpiSession& session_;
  ZeroedTable<Peer> peers_;
  ucp_context_h context_ = nullptr;
  ucp_worker_h worker_ = nullptr;
  int descriptor_ = -1;
  const std::byte* addresses_ = nullptr;  // each behind its machine's number
  std::size_t address_bytes_ = 0;
  std::string problem_;
  std::vector<Loss> unreported_;
};

}  // namespace cafetto::transport
