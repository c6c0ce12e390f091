#include "network/bulk.hpp"

#include "network/endpoint_state.hpp"
#include "os/valgrind.hpp"

namespace cafetto::network {
namespace {

// Senders choose even tags and receivers odd ones, so the two never choose alike.
BulkTag new_tag(unsigned parity) {
  const Guard guard;
  return BulkTag{(2 * self->bulk_count++ + parity) % transport::BulkTransfers::tags};
}

unsigned checked(BulkTag tag, std::size_t bytes) {
  const auto number = static_cast<unsigned>(tag);
  require_in_message(
      self->bulk != nullptr && number < transport::BulkTransfers::tags && bytes <= largest_bulk,
      "it announces a transfer that the transport cannot make");
  return number;
}

bool may_start(int rank) { return !self->halted && !channel_to(rank).is_lost; }

transport::Request start_send(int to, BulkTag tag, Bytes data) {
  const unsigned number = checked(tag, data.size());
  os::mark_as_defined({address_of(data.data()), data.size()});
  return may_start(to) ? self->bulk->start_send(to, number, data.data(), data.size()) : nullptr;
}

transport::Request start_receive(int from, BulkTag tag, std::span<std::byte> data) {
  const unsigned number = checked(tag, data.size());
  os::mark_as_defined({address_of(data.data()), data.size()});
  return may_start(from) ? self->bulk->start_receive(from, number, data.data(), data.size())
                         : nullptr;
}

}  // namespace

bool suits_bulk(std::size_t bytes) { return bytes >= smallest_bulk && self->bulk != nullptr; }

BulkTag new_tag_for_sending() { return new_tag(0); }
BulkTag new_tag_for_receiving() { return new_tag(1); }

Transfer Transfer::send(int to, BulkTag tag, Bytes data) {
  const Guard guard;
  return {to, start_send(to, tag, data)};
}

Transfer Transfer::receive(int from, BulkTag tag, std::span<std::byte> data) {
  const Guard guard;
  return {from, start_receive(from, tag, data)};
}

bool Transfer::wait(node::Awaiting awaiting) {
  node::Waiter waiter(node::here.own_record().own_waiters, awaiting);
  while (true) {
    if (const Guard guard; !self->halted) {
      if (channel_to(rank_).is_lost) return false;
      if (request_ == nullptr || self->bulk->has_completed(request_)) break;
    }
    waiter.pause();
  }
  request_ = nullptr;
  return true;
}

void land(int sender, BulkTag tag, std::span<std::byte> data) {
  Channel& channel = channel_to(sender);
  require_in_message(channel.landing == nullptr, "its put overtakes another");
  if (transport::Request request = start_receive(sender, tag, data))
    block_until_landed(channel, request);
}

void send_unattended(int to, BulkTag tag, Bytes data) {
  if (transport::Request request = start_send(to, tag, data))
    self->unattended.push_back({to, request});
}

void discard(int sender, BulkTag tag, std::size_t bytes) {
  checked(tag, bytes);
  Buffer memory(bytes);
  if (transport::Request request = start_receive(sender, tag, {memory.data(), bytes}))
    self->unattended.push_back({sender, request, std::move(memory)});
}

// The library may still write what a lost image had sent, so that memory is never freed.
void reap_unattended_transfers() {
  static auto* const abandoned = new std::vector<Buffer>;
  std::erase_if(self->unattended, [](UnattendedTransfer& transfer) {
    if (!channel_to(transfer.rank).is_lost) return self->bulk->has_completed(transfer.request);
    abandoned->push_back(std::move(transfer.memory));
    return true;
  });
}

}  // namespace cafetto::network
