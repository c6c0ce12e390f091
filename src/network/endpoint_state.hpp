// What the parts of the endpoint share. Only network/ includes this.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "network/channel.hpp"
#include "network/endpoint.hpp"
#include "network/endpoint_lock.hpp"
#include "node/ending.hpp"
#include "node/node.hpp"
#include "node/wait.hpp"
#include "support/assert.hpp"
#include "support/zeroed_table.hpp"

namespace cafetto::network {

struct OpenPromise {
  std::uint64_t number;
  std::vector<Receipt> receipts;
  std::vector<int> holders;
};

// A bulk transfer for which no thread waits.
struct UnattendedTransfer {
  int rank;
  transport::Request request;
  Buffer memory;
};

struct Endpoint {
  transport::Messages& transport;
  Listeners listeners;
  int rank;
  int size;
  std::size_t message_size;
  std::size_t budget;  // for messages not yet sent, and for each image, not yet confirmed
  ZeroedTable<Channel*> channels;
  transport::BulkTransfers* bulk;

  EndpointLock mutex;
  bool halted = false;
  std::vector<Channel*> listed;  // all that have a batch, or anything unconfirmed
  std::vector<std::byte*> spare_buffers;
  std::vector<std::byte*> buffer_blocks;  // their starts, by which leak checkers know them
  std::size_t open_batches = 0;
  std::size_t sending = 0;
  std::uint64_t moment = 0;
  std::uint64_t messages = 0;
  bool someone_waits = false;
  std::atomic<bool> image_is_active = false;

  std::uint32_t phase = 0;
  std::vector<Channel*> blocked;
  // By rank. Made at the first loss, and published by `loss_count`.
  std::optional<ZeroedTable<std::atomic<bool>>> lost_ranks;
  Buffer lost_list;
  std::vector<UnattendedTransfer> unattended;
  unsigned bulk_count = 0;

  std::uint64_t promises_made = 0;
  std::deque<OpenPromise> open_promises;
  std::map<std::pair<std::uint64_t, int>, std::uint64_t> promises_received;  // by topic and giver
  std::vector<Channel*> debtors;  // whose promises this image relies on
};

inline constinit Endpoint* self = nullptr;

// While this is not 0, writing a record never waits.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local int handler_depth = 0;
struct AsHandler {
  AsHandler() { ++handler_depth; }
  ~AsHandler() { --handler_depth; }
};

// The image must not be made to exit while it is inside the transport.
struct Guard {
  node::Uninterruptible scope;
  std::unique_lock<EndpointLock> lock{self->mutex};
};
struct TryGuard {
  node::Uninterruptible scope;
  std::unique_lock<EndpointLock> lock{self->mutex, std::try_to_lock};
  explicit operator bool() const { return lock.owns_lock() && !self->halted; }
};

template <class Condition>
void wait_guarded(Condition condition) {
  node::Waiter waiter(node::here.own_record().own_waiters, node::Awaiting::reply);
  while (true) {
    if (const Guard guard; condition()) return;
    waiter.pause();
  }
}

// The rest is for the holder of a guard.

inline bool is_rank(int rank) { return rank >= 0 && rank < self->size; }

inline Channel& channel_to(int rank) {
  CAFETTO_ASSERT(is_rank(rank));
  Channel*& channel = self->channels[static_cast<std::size_t>(rank)];
  if (channel == nullptr) channel = new Channel{.rank = rank};
  return *channel;
}

inline bool has_unconfirmed(const Channel& channel, Effect least) {
  return channel.last_with_effect[static_cast<std::size_t>(least)] > channel.confirmed;
}

// Sends the channel's batch, or an empty message, with these flags of MessageHeader.
void send_batch(Channel& channel, std::uint32_t flags = 0);
void send_all_batches();
void reclaim_buffers();

// One for each image that has unconfirmed records with at least this effect.
std::vector<Receipt> list_receipts(Effect least);
void ask_confirmation(const Receipt& receipt);

// Sends the all-clears that are due.
void keep_promises();

// Whether a third image has yet to keep a promise on which this one relies.
bool lacks_all_clear(int except);

// Holds the channel's later records until the transfer has completed.
void block_until_landed(Channel& channel, transport::Request request);

// Runs the held records whose time has come. Returns true if there were any.
bool resume_blocked_channels();

void reap_unattended_transfers();
void take_losses_from_transport();

}  // namespace cafetto::network
