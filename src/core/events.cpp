#include "core/events.hpp"

#include <algorithm>
#include <atomic>

#include "node/node.hpp"
#include "node/output_order.hpp"
#include "node/wait.hpp"

namespace cafetto::core {
namespace {

using node::here;

// The count is posts minus consumed. Keeping the two apart saves the waiter from taking the
// posters' cache line for writing.
struct Event {
  std::atomic<std::int64_t>& posts;
  std::atomic<std::int64_t>& consumed;
};

Event event_on(int rank, const Coarray& events, std::size_t index) {
  events.check_bounds(index * sync_variable_bytes, sync_variable_bytes);
  auto* words = reinterpret_cast<std::atomic<std::int64_t>*>(events.address_on(rank));
  return {words[index], words[index + round_up(events.size, cache_line) / sizeof *words]};
}

bool try_consume(const Event& event, std::int64_t count) {
  std::int64_t consumed = event.consumed.load(std::memory_order_relaxed);
  while (event.posts.load(std::memory_order_acquire) - consumed >= count) {
    if (event.consumed.compare_exchange_weak(consumed, consumed + count,
                                             std::memory_order_relaxed)) {
      return true;
    }
  }
  return false;
}

}  // namespace

void post_event(const Coarray& events, std::size_t index, int rank) {
  const Event event = event_on(rank, events, index);
  require_not_failed(rank);
  node::order_output();
  event.posts.fetch_add(1);
  here.record(rank).own_bell.ring_after_seq_cst_write();
}

void wait_for_event(const Coarray& events, std::size_t index, std::int64_t count) {
  const Event event = event_on(job.rank, events, index);
  const auto consumed = [&] { return try_consume(event, std::max<std::int64_t>(count, 1)); };
  if (node::holds_soon(consumed)) return;
  node::Waiter waiter(here.own_record().own_bell);
  while (!consumed()) {
    if (waiter.job_is_stalled() && here.anyone_departed()) {
      raise(Condition::other, "no image can post the event: all have stopped, failed or wait too");
    }
    waiter.pause();
  }
}

std::int64_t query_event(const Coarray& events, std::size_t index, int rank) {
  const Event event = event_on(rank, events, index);
  const std::int64_t consumed = event.consumed.load(std::memory_order_acquire);
  const std::int64_t count = event.posts.load(std::memory_order_acquire) - consumed;
  node::note_poll();
  return count;
}

}  // namespace cafetto::core
