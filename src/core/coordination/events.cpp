#include "core/coordination/events.hpp"

#include <algorithm>
#include <atomic>

#include "core/coordination/segment.hpp"
#include "core/job/deadlock.hpp"
#include "core/job/departures.hpp"
#include "core/job/remote.hpp"
#include "core/job/stall_survey.hpp"
#include "support/assert.hpp"

namespace cafetto::core {
namespace {

std::atomic<std::int64_t>& word(int rank, std::size_t offset) {
  return *reinterpret_cast<std::atomic<std::int64_t>*>(address_at(rank, offset));
}

std::size_t read_counter_offset(Reader& message) {
  const auto offset = message.read<std::size_t>();
  require_own_word(address_at(job.rank, offset), sizeof(std::int64_t));
  return offset;
}

void on_event_post(int /*sender*/, Reader& payload) {
  ++word(job.rank, read_counter_offset(payload));
}

void count_post(int rank, std::size_t offset) {
  ++word(rank, offset);
  record_of(rank).own_waiters.wake_after_seq_cst_write();
}

[[gnu::noinline]] void post_to_private_memory(int rank, std::size_t offset) {
  RemoteCall call([](int /*caller*/, Reader& arguments, Buffer& /*results*/) {
    count_post(job.rank, read_counter_offset(arguments));
  });
  call.arguments().write(offset);
  call.call(rank);
}

void consume(const Counter& counter, std::int64_t wanted, bool may_give_up) {
  CAFETTO_ASSERT(wanted > 0 && counter.posts_offset != counter.consumed_offset);
  auto& posts = word(job.rank, counter.posts_offset);
  auto& consumed = word(job.rank, counter.consumed_offset);
  const auto try_consume = [&] {
    std::int64_t before = consumed.load(std::memory_order_relaxed);
    while (posts.load(std::memory_order_acquire) - before >= wanted) {
      if (consumed.compare_exchange_weak(before, before + wanted, std::memory_order_relaxed))
        return true;
    }
    return false;
  };
  if (node::holds_soon(try_consume)) return;
  node::Waiter waiter(node::here.own_record().own_waiters);
  StallDetector detector(1);
  for (std::uint64_t mark = 0; !try_consume(); waiter.pause()) {
    if (may_give_up && std::exchange(mark, waiter.stall_mark()) != waiter.stall_mark() &&
        anyone_departed() &&
        (job.spans_nodes ? survey_has_found_stalled(mark) : detector.is_stalled())) {
      if (observer != nullptr) observer->notice_departures();
      raise(Condition::other, "no image can post the event: all have stopped, failed or wait too");
    }
  }
}

void observe_post(const Counter& counter, int rank) {
  require_not_failed(rank);
  if (observer != nullptr) {
    observer->end_segment();
    observer->release({counter.kind, rank, counter.posts_offset});
  }
}

void post_far(const Counter& counter, int rank, network::Promise promise) {
  if (promise.receipts().empty())
    return network::send(rank, Effect::count, on_event_post, counter.posts_offset);
  promise.give(rank, counter.posts_offset);
  network::Record(rank, Effect::count)
      .write(on_event_post, std::as_bytes(std::span(&counter.posts_offset, 1)));
  promise.pursue();
  network::push(rank);
}

}  // namespace

void notify(const Counter& counter, int rank) {
  observe_post(counter, rank);
  if (!is_on_node(rank)) return post_far(counter, rank, {});
  if (!is_within_reach(rank, address_at(rank, counter.posts_offset)))
    return post_to_private_memory(rank, counter.posts_offset);
  count_post(rank, counter.posts_offset);
}

// Posts need not be ordered among themselves, so only data counts.
void post_event(const Counter& counter, int rank, Stat stat) {
  if (is_on_node(rank)) {
    end_segment(rank, Effect::data);
    return notify(counter, rank);
  }
  observe_post(counter, rank);
  post_far(counter, rank, end_segment_by_promise({&rank, 1}, Effect::data, stat));
}

void wait_for_event(const Counter& counter, std::int64_t count, bool may_give_up) {
  const std::int64_t wanted = std::max<std::int64_t>(count, 1);
  if (observer != nullptr) observer->end_segment();
  explain_deadlock([&] { consume(counter, wanted, may_give_up); },
                   [&] {
                     return text(wanted, wanted == 1 ? " post" : " posts", ", and has ",
                                 query_event(counter));
                   });
  if (job.spans_nodes) network::rely_on(counter.posts_offset);
  if (observer != nullptr)
    observer->acquire({counter.kind, job.rank, counter.posts_offset}, wanted);
}

std::int64_t query_event(const Counter& counter) {
  node::note_poll();
  if (observer != nullptr) observer->query_event();
  const std::int64_t consumed = word(job.rank, counter.consumed_offset).load();
  return word(job.rank, counter.posts_offset).load() - consumed;
}

}  // namespace cafetto::core
