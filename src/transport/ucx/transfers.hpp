// Bulk transfers by UCX's tagged rendezvous, and direct access by its puts and gets.
#pragma once

#include "transport/ucx/worker.hpp"

namespace cafetto::transport {

class UcxTransfers final : public BulkTransfers, public DirectAccess {
 public:
  UcxTransfers(UcxWorker& worker, int rank) : worker_(worker), rank_(rank) {}

  Request start_send(int to, unsigned tag, const std::byte* data, std::size_t size) override {
    return start(to, [&](ucp_ep_h endpoint) {
      return ucp_tag_send_nbx(endpoint, data, size, with_sender(rank_, tag), &plain_);
    });
  }

  Request start_receive(int from, unsigned tag, std::byte* data, std::size_t size) override {
    return start(from, [&](ucp_ep_h /*endpoint*/) {
      return ucp_tag_recv_nbx(worker_.handle(), data, size, with_sender(from, tag), ~ucp_tag_t{0},
                              &plain_);
    });
  }

  bool has_completed(Request request) override {
    auto* transfer = static_cast<Transfer*>(request);
    if (!ends(transfer->rank, transfer->data) || !ends(transfer->rank, transfer->flush))
      return false;
    delete transfer;
    return true;
  }

  Registration register_memory(std::byte* start, std::size_t bytes) override {
    ucp_mem_map_params_t range{};
    range.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH;
    range.address = start;
    range.length = bytes;
    ucp_mem_h memory = nullptr;
    if (ucp_mem_map(worker_.context(), &range, &memory) != UCS_OK) return {};
    void* key = nullptr;
    std::size_t key_bytes = 0;
    worker_.check(ucp_rkey_pack(worker_.context(), memory, &key, &key_bytes));
    return {memory, static_cast<std::byte*>(key), key_bytes};
  }

  void deregister(const Registration& registration) override {
    ucp_rkey_buffer_release(const_cast<std::byte*>(registration.key));
    worker_.check(ucp_mem_unmap(worker_.context(), static_cast<ucp_mem_h>(registration.handle)));
  }

  Key import_key(int rank, const std::byte* key) override {
    ucp_ep_h endpoint = worker_.endpoint(rank);
    ucp_rkey_h imported = nullptr;
    const bool works =
        endpoint != nullptr && ucp_ep_rkey_unpack(endpoint, key, &imported) == UCS_OK;
    return works ? imported : nullptr;
  }

  void drop_key(Key key) override { ucp_rkey_destroy(static_cast<ucp_rkey_h>(key)); }

  // UCX's own completion of a put says only that the source may change.
  Request start_put(int to, Key key, std::uintptr_t address, const std::byte* data,
                    std::size_t size) override {
    Transfer* transfer = start(to, [&](ucp_ep_h endpoint) {
      return ucp_put_nbx(endpoint, data, size, address, static_cast<ucp_rkey_h>(key), &plain_);
    });
    if (ucp_ep_h endpoint = worker_.endpoint(to))
      transfer->flush = ucp_ep_flush_nbx(endpoint, &plain_);
    return transfer;
  }

  Request start_get(int from, Key key, std::uintptr_t address, std::byte* data,
                    std::size_t size) override {
    return start(from, [&](ucp_ep_h endpoint) {
      return ucp_get_nbx(endpoint, data, size, address, static_cast<ucp_rkey_h>(key), &plain_);
    });
  }

 private:
  struct Transfer {
    int rank;
    ucs_status_ptr_t data;
    ucs_status_ptr_t flush = nullptr;
  };

  static ucp_tag_t with_sender(int sender, unsigned tag) {
    return static_cast<ucp_tag_t>(sender) << 32U | tag;
  }

  template <class Operation>
  Transfer* start(int rank, Operation operation) {
    ucp_ep_h endpoint = worker_.endpoint(rank);
    return new Transfer{rank, endpoint == nullptr ? nullptr : operation(endpoint)};
  }

  bool ends(int rank, ucs_status_ptr_t& request) {
    if (worker_.peer(rank).is_lost) return false;
    const bool is_request = UCS_PTR_IS_PTR(request);
    const ucs_status_t status =
        is_request ? ucp_request_check_status(request) : UCS_PTR_RAW_STATUS(request);
    if (status == UCS_INPROGRESS) return false;
    if (is_request) ucp_request_free(request);
    request = nullptr;
    if (status != UCS_OK) worker_.lose(rank, status);
    return status == UCS_OK;
  }

  UcxWorker& worker_;
  int rank_;
  ucp_request_param_t plain_{};
};

}  // namespace cafetto::transport
