// What the parts of the endpoint share. Only network/ includes this.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "network/channel.hpp"
#include "network/endpoint.hpp"
#include "node/ending.hpp"
#include "node/node.hpp"
#include "node/wait.hpp"
#include "support/assert.hpp"

namespace cafetto::network {

struct Endpoint {
  transport::Messages& transport;
  Listeners listeners;
  int rank;
  std::size_t message_size;
  std::size_t budget;  // for messages not yet sent, and for each image, not yet confirmed
  std::vector<std::unique_ptr<Channel>> channels;

  std::recursive_mutex mutex;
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
  std::unique_lock<std::recursive_mutex> lock{self->mutex};
};
struct TryGuard {
  node::Uninterruptible scope;
  std::unique_lock<std::recursive_mutex> lock{self->mutex, std::try_to_lock};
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

inline bool is_rank(int rank) { return rank >= 0 && std::cmp_less(rank, self->channels.size()); }

inline Channel& channel_to(int rank) {
  CAFETTO_ASSERT(is_rank(rank));
  std::unique_ptr<Channel>& channel = self->channels[static_cast<std::size_t>(rank)];
  if (!channel) channel = std::make_unique<Channel>(Channel{.rank = rank});
  return *channel;
}

// Sends the channel's batch, or an empty message, with these flags of MessageHeader.
void send_batch(Channel& channel, std::uint64_t flags = 0);
void send_all_batches();
void reclaim_buffers();

void take_losses_from_transport();

}  // namespace cafetto::network
