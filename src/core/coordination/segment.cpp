#include "core/coordination/segment.hpp"

#include <algorithm>

namespace cafetto::core {
namespace {

// Its loads and stores would reach the target with no record that a promise could hold back.
bool shares_node_with_a_target(std::span<const int> signalled, const network::Promise& promise) {
  constexpr std::size_t most_pairs_compared = 4096;
  if (signalled.size() * promise.receipts().size() > most_pairs_compared) return true;
  return std::ranges::any_of(promise.receipts(), [&](const network::Receipt& target) {
    return std::ranges::any_of(signalled, [&](int rank) {
      return rank != target.rank && job.node_leaders[rank] == job.node_leaders[target.rank];
    });
  });
}

}  // namespace

network::Promise end_segment_by_promise(std::span<const int> signalled, Effect least, Stat stat) {
  close_segment();
  if (!network::may_have_unconfirmed.load(std::memory_order_relaxed) ||
      (signalled.size() == 1 && network::owes_nothing_but_to(signalled[0]))) {
    return {};
  }
  network::Promise promise(least);
  if (stat == Stat::absent && !shares_node_with_a_target(signalled, promise)) return promise;
  settle_puts(signalled.size() == 1 ? signalled[0] : network::no_rank, least);
  return {};
}

}  // namespace cafetto::core
