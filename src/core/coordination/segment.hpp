// The ordering rule. Within a node, release and acquire carry everything. Between nodes:
//
//  1. What one image sends to another runs there in order. So an image sees its own puts.
//  2. Before an image lets another go on, all its puts to *third* images are confirmed. Those to
//     that image itself need not be: the signal travels behind them, often in the same message.
//
// So when an image passes a synchronization, every put that is ordered before it has been applied,
// wherever it went, and ordering is transitive with no further bookkeeping.
#pragma once

#include "core/data/leases.hpp"
#include "core/job/job.hpp"
#include "network/endpoint.hpp"
#include "node/output_order.hpp"

namespace cafetto::core {

using network::Effect;

// Call before anything that lets another image go on. `signalled` is the only image that this will
// do so for, if there is just one.
inline void end_segment(int signalled = network::no_rank, Effect least = Effect::count) {
  node::order_output();
  if (job.spans_nodes) [[unlikely]] {
    revoke_outdated_leases();
  }
  if (network::may_have_unconfirmed.load(std::memory_order_relaxed)) [[unlikely]] {
    network::confirm(least, signalled);
  }
}

// For caches of other images' data, which last until this image's next segment. The number is odd
// while one may depend on it.
inline constinit std::atomic<std::uint64_t> cache_epoch{0};

inline std::uint64_t join_cache_epoch() {
  const std::uint64_t epoch = cache_epoch.load(std::memory_order_relaxed);
  return epoch % 2 != 0 ? epoch : cache_epoch.fetch_or(1, std::memory_order_relaxed) | 1U;
}

// Call after anything that may have ordered another image's segment before this one's next.
inline void outdate_caches() {
  if (std::uint64_t epoch = cache_epoch.load(std::memory_order_relaxed); epoch % 2 != 0) {
    cache_epoch.compare_exchange_strong(epoch, epoch + 1, std::memory_order_relaxed);
  }
}

}  // namespace cafetto::core
