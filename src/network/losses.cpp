#include "network/losses.hpp"

#include <limits>

#include "network/endpoint_state.hpp"

namespace cafetto::network {

constinit std::atomic<int> loss_count{0};

namespace {

// By rank. Made at the first loss, and published by `loss_count`.
std::atomic<bool>* lost_ranks = nullptr;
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
  if (lost_ranks == nullptr) lost_ranks = new std::atomic<bool>[self->channels.size()] {};
  lost_ranks[rank] = true;
  ++loss_count;
  node::here.own_record().own_waiters.wake_after_seq_cst_write();
  return true;
}

void on_losses(int sender, Reader& payload) {
  require_in_message(survives_losses(), "it tells of a loss that the transport cannot survive");
  while (!payload.at_end()) {
    const int rank = payload.read<int>();
    require_in_message(is_rank(rank) && rank != self->rank && rank != sender,
                       "it tells of the loss of no other image");
    cut_off(rank, nullptr);
  }
}

// Of all losses, since the finder of an earlier one may have died before it had told everyone.
void tell_everyone() {
  if (!tells_of_losses) return;
  Buffer ranks;
  for (int rank = 0; is_rank(rank); ++rank) {
    if (is_lost(rank)) ranks.write(rank);
  }
  for (int rank = 0; is_rank(rank); ++rank) {
    if (rank == self->rank || is_lost(rank)) continue;
    Record record(rank, Effect::none);
    record.write(on_losses, ranks.bytes());
    record.push();
  }
}

}  // namespace

bool survives_losses() { return self->transport.survives_losses(); }

void declare_lost(int rank) {
  CAFETTO_ASSERT(survives_losses());
  const Guard guard;
  const AsHandler scope;
  if (!self->halted && cut_off(rank, nullptr)) tell_everyone();
}

void take_losses_from_transport() {
  bool any = false;
  for (transport::Loss loss{}; self->transport.next_loss(loss);) {
    any = cut_off(loss.rank, loss.cause) || any;
  }
  if (any) tell_everyone();
}

void stop_telling_of_losses() { tells_of_losses = false; }

bool is_among_lost(int rank) { return lost_ranks[rank].load(std::memory_order_acquire); }

int next_survivor(int rank) {
  while (is_lost(rank)) rank = is_rank(rank + 1) ? rank + 1 : 0;
  return rank;
}

}  // namespace cafetto::network
