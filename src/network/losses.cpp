#include "network/losses.hpp"

#include <limits>
#include <set>

#include "network/endpoint_state.hpp"

namespace cafetto::network {

constinit std::atomic<int> loss_count{0};

namespace {

constinit std::atomic<bool> tells_of_losses{true};

// Returns false if it was known.
bool cut_off(int rank, const char* cause) {
  CAFETTO_ASSERT(rank != self->rank && handler_depth != 0);
  Channel& channel = channel_to(rank);
  if (std::exchange(channel.is_lost, true)) return false;
  channel.confirmed = std::numeric_limits<std::uint64_t>::max();
  channel.answers_awaited = 0;
  self->transport.forget(rank);
  self->listeners.lost(rank, tells_of_losses ? cause : nullptr);
  if (!self->lost_ranks) self->lost_ranks.emplace(static_cast<std::size_t>(self->size));
  (*self->lost_ranks)[static_cast<std::size_t>(rank)] = true;
  self->lost_list.write(rank);
  ++loss_count;
  keep_promises();
  node::here.own_record().own_waiters.wake_after_seq_cst_write();
  return true;
}

void on_losses(int sender, Reader& payload);

void spread_losses() {
  if (!tells_of_losses) return;
  std::set<int> told{self->rank};
  for (int distance = 1; distance < self->size; distance *= 2) {
    const int rank = next_survivor((self->rank + distance) % self->size);
    if (!told.insert(rank).second) continue;
    Record record(rank, Effect::none);
    record.write(on_losses, self->lost_list.bytes());
    record.push();
  }
}

void on_losses(int sender, Reader& payload) {
  require_in_message(survives_losses(), "it tells of a loss that the transport cannot survive");
  bool any = false;
  while (!payload.at_end()) {
    const int rank = payload.read<int>();
    require_in_message(is_rank(rank) && rank != self->rank && rank != sender,
                       "it tells of the loss of no other image");
    any = cut_off(rank, nullptr) || any;
  }
  if (any) spread_losses();
}

}  // namespace

bool survives_losses() { return self->transport.survives_losses(); }

void declare_lost(int rank) {
  CAFETTO_ASSERT(survives_losses());
  const HandlerScope scope;
  if (!self->halted && cut_off(rank, nullptr)) spread_losses();
}

void take_losses_from_transport() {
  bool any = false;
  for (transport::Loss loss{}; self->transport.next_loss(loss);) {
    any = cut_off(loss.rank, loss.cause) || any;
  }
  if (any) spread_losses();
}

void stop_telling_of_losses() { tells_of_losses = false; }

bool is_among_lost(int rank) {
  return (*self->lost_ranks)[static_cast<std::size_t>(rank)].load(std::memory_order_acquire);
}

int next_survivor(int rank) {
  while (is_lost(rank)) rank = is_rank(rank + 1) ? rank + 1 : 0;
  return rank;
}

}  // namespace cafetto::network
