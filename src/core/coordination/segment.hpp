// The ordering rule. Within a node, release and acquire carry everything. Between nodes:
//
//  1. What one image sends to another runs there in order. So an image sees its own puts.
//  2. Before an image lets another go on, its puts to *third* images are confirmed. Those to that
//     image itself need not be: the signal travels behind them, often in the same message.
//
// SYNC IMAGES and EVENT POST may put off rule 2 with a promise (network/promises.hpp), and SYNC ALL
// by counting (network/phases.hpp). docs/architecture.md has the proof.
#pragma once

#include <span>

#include "core/data/cache_epoch.hpp"
#include "core/data/leases.hpp"
#include "core/job/job.hpp"
#include "network/promises.hpp"
#include "node/output_order.hpp"

namespace cafetto::core {

using network::Effect;

// Whether the statement has STAT=. A program that means to outlive failures needs the puts of an
// image to be safe once its statement has let others go on, so nothing is put off for it.
enum class Stat : bool { absent, present };

// The part of end_segment() that waits for no confirmation.
inline void close_segment() {
  node::order_output();
  if (job.spans_nodes) [[unlikely]] {
    revoke_outdated_leases();
  }
}

inline void settle_puts(int signalled, Effect least) {
  if (network::may_have_unconfirmed.load(std::memory_order_relaxed)) [[unlikely]] {
    if (network::owes_nothing_but_to(signalled)) return;
    network::confirm(least, signalled);
    // Even for the promises of that image: a lock or an atom there lets others go on without it.
    network::await_all_clears(network::no_rank);
  }
}

// Call before anything that lets another image go on. If that takes a message to just one image,
// `signalled` names it.
inline void end_segment(int signalled = network::no_rank, Effect least = Effect::count) {
  close_segment();
  settle_puts(signalled, least);
}

// Instead of end_segment(), before signals to these images on other nodes. Give each the promise.
network::Promise end_segment_by_promise(std::span<const int> signalled, Effect least, Stat stat);

}  // namespace cafetto::core
