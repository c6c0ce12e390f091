// Finds out which of this image's records have run.
#include <algorithm>

#include "network/endpoint_state.hpp"
#include "network/message_format.hpp"

namespace cafetto::network {

constinit std::atomic<bool> may_have_unconfirmed{false};

namespace {

void ask_up_to(Channel& channel, std::uint64_t message) {
  CAFETTO_ASSERT(channel.is_lost || message <= channel.sent + (channel.batch != nullptr ? 1 : 0));
  if (message > channel.asked) send_batch(channel, MessageHeader::asks_confirmation);
}

void forget_confirmed_channels() {
  std::erase_if(self->listed, [](Channel* channel) {
    if (channel->is_lost) send_batch(*channel);  // which discards it
    channel->listed = has_unconfirmed(*channel, Effect::none) || channel->answers_awaited != 0;
    CAFETTO_ASSERT(channel->listed || channel->batch == nullptr);
    return !channel->listed;
  });
  const auto has_effect = [](Channel* channel) { return has_unconfirmed(*channel, Effect::count); };
  may_have_unconfirmed.store(
      !self->debtors.empty() || std::ranges::any_of(self->listed, has_effect),
      std::memory_order_relaxed);
}

template <class Filter>
std::vector<Receipt> request_receipts(Effect least, Filter wanted) {
  const Guard guard;
  std::vector<Receipt> receipts = list_receipts(least);
  std::erase_if(receipts,
                [&](const Receipt& receipt) { return !wanted(channel_to(receipt.rank)); });
  for (const Receipt& receipt : receipts) ask_confirmation(receipt);
  return receipts;
}

}  // namespace

std::vector<Receipt> list_receipts(Effect least) {
  forget_confirmed_channels();
  std::vector<Receipt> receipts;
  for (const Channel* channel : self->listed) {
    if (!has_unconfirmed(*channel, least)) continue;
    receipts.push_back({channel->rank, channel->last_with_effect[static_cast<std::size_t>(least)]});
  }
  return receipts;
}

void ask_confirmation(const Receipt& receipt) {
  ask_up_to(channel_to(receipt.rank), receipt.message);
}

bool owes_nothing_but_to(int rank) {
  const Guard guard;
  return self->debtors.empty() && self->listed.size() == 1 && self->listed[0]->rank == rank;
}

void confirm(Effect least, int except) {
  const std::vector<Receipt> receipts =
      request_receipts(least, [except](const Channel& channel) { return channel.rank != except; });
  if (!receipts.empty()) wait_guarded([&] { return is_confirmed(receipts); });
}

std::uint64_t moment() {
  const Guard guard;
  return ++self->moment;
}

std::vector<Receipt> request_confirmation(std::uint64_t since) {
  return request_receipts(Effect::data,
                          [since](const Channel& channel) { return channel.data_moment >= since; });
}

bool is_confirmed(const std::vector<Receipt>& receipts) {
  const Guard guard;
  return std::ranges::all_of(receipts, [](const Receipt& receipt) {
    return channel_to(receipt.rank).confirmed >= receipt.message;
  });
}

int find_silent_image(long limit) {
  const TryGuard guard;
  if (!guard) return no_rank;
  forget_confirmed_channels();
  for (Channel* channel : self->listed) {
    if (++channel->silent_checks > limit && limit != 0) return channel->rank;
    if (channel->silent_checks > 1) ask_up_to(*channel, channel->last_with_effect[0]);
  }
  return no_rank;
}

bool has_unconfirmed_effects() {
  return !request_receipts(Effect::count, [](const Channel&) { return true; }).empty();
}

bool is_quiet() {
  const Guard guard;
  forget_confirmed_channels();
  for (Channel* channel : self->listed) ask_up_to(*channel, channel->last_with_effect[0]);
  return self->listed.empty();
}

}  // namespace cafetto::network
