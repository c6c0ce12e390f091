#include "network/phases.hpp"

#include "network/endpoint_state.hpp"
#include "network/promises.hpp"

namespace cafetto::network {

std::vector<int> mark_unconfirmed(Handler mark, std::size_t most) {
  std::vector<int> ranks;
  {
    const Guard guard;
    for (const Receipt& receipt : list_receipts(Effect::count)) ranks.push_back(receipt.rank);
  }
  if (ranks.size() > most) return {};
  for (const int rank : ranks) {
    Record record(rank, Effect::none);
    record.reserve(mark, 0);
    auto& last_with_effect = channel_to(rank).last_with_effect;
    std::fill(last_with_effect.begin() + 1, last_with_effect.end(), 0);
  }
  return ranks;
}

void begin_next_phase() {
  const HandlerScope scope;
  ++self->phase;
  resume_blocked_channels();
}

bool is_up_to_date(int rank) {
  await_all_clears(rank);
  const Guard guard;
  const Channel& channel = channel_to(rank);
  return channel.phase == self->phase && !channel.is_lost &&
         !has_unconfirmed(channel, Effect::count);
}

}  // namespace cafetto::network
