#include "core/coordination/sync_images.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <ranges>
#include <vector>

#include "core/coordination/segment.hpp"
#include "core/coordination/team.hpp"
#include "core/data/coarray.hpp"
#include "core/job/deadlock.hpp"
#include "core/job/departures.hpp"
#include "core/job/observer.hpp"
#include "support/assert.hpp"
#include "support/zeroed_table.hpp"

namespace cafetto::core {
namespace {

using namespace std::chrono_literals;

enum Kind : std::uint8_t { statement, notification };

// Each image has counters for every other, which that one alone raises.
struct alignas(64) Signals {
  std::array<std::atomic<std::uint64_t>, 2> by_kind;
};

struct Partner {
  std::array<std::uint64_t, 2> sent;
  std::uint64_t notifications_taken;
  std::uint64_t last_statement;  // to notice an image that is named twice
};

std::size_t signals_offset = 0;
ZeroedTable<Partner>* partners = nullptr;

std::atomic<std::uint64_t>& signal(Kind kind, int from, int to) {
  return reinterpret_cast<Signals*>(coarray_base(to) + signals_offset)[from].by_kind[kind];
}

Partner& partner(int rank) { return (*partners)[static_cast<std::size_t>(rank)]; }

void on_signal(int sender, Reader& payload) {
  const auto kind = payload.read<Kind>();
  require_in_message(kind == statement || kind == notification, "its kind of signal is unknown");
  signal(kind, sender, job.rank).fetch_add(1, std::memory_order_release);
}

SyncPoint sync_point(Kind kind, int from, int to) {
  return {kind == statement ? SyncPoint::Kind::pairing : SyncPoint::Kind::notification, to,
          static_cast<std::size_t>(from)};
}

// An image that goes to sleep shows whose signals it lacks, and only the last of those wakes it.
// Ranks share bits, so it may be woken early, and then shows them anew.
std::uint64_t bit_of(int rank) { return std::uint64_t{1} << static_cast<unsigned>(rank) % 64U; }

void wake_if_last(node::ImageRecord& image) {
  if (!image.own_waiters.may_have_sleepers()) return;
  const std::uint64_t others = ~bit_of(job.rank);
  if ((image.missing_signals.fetch_and(others) & others) == 0) {
    image.own_waiters.wake_after_seq_cst_write();
  }
}

// A bit too few costs a wake-up, and one too many would lose it. So it looks again after each
// store, which may have undone a sender's clearing. Images on other nodes wake nobody.
template <class Ranks, class Answered>
void show_missing_signals(const Ranks& ranks, Answered has_answered) {
  const auto find_missing = [&] {
    std::uint64_t bits = 0;
    for (const int rank : ranks) {
      if (is_on_node(rank) && !has_answered(rank) && state_of(rank) == ImageState::running)
        bits |= bit_of(rank);
    }
    return bits;
  };
  for (std::uint64_t bits = find_missing();;) {
    node::here.own_record().missing_signals.store(bits);
    std::atomic_thread_fence(std::memory_order_seq_cst);
    const std::uint64_t shown = std::exchange(bits, find_missing());
    if (bits == shown) return;
  }
}

// A partner may be one statement ahead, so its next promise has the other topic.
network::Topic topic_of(int from, std::uint64_t count) {
  return signals_offset + static_cast<std::size_t>(from) * sizeof(Signals) + count % 2;
}

template <class Ranks>
void observe_signals(Kind kind, const Ranks& ranks) {
  if (observer != nullptr) [[unlikely]] {
    observer->end_segment();
    for (const int rank : ranks) observer->release(sync_point(kind, job.rank, rank));
  }
}

void signal_far_images(Kind kind, std::span<const int> ranks, network::Promise promise) {
  for (const int rank : ranks) {
    promise.give(rank, topic_of(job.rank, ++partner(rank).sent[kind]));
    network::Record record(rank, Effect::none);
    std::memcpy(record.reserve(on_signal, sizeof kind), &kind, sizeof kind);
    if (promise.receipts().empty()) record.push();
  }
  if (promise.receipts().empty()) return;
  promise.pursue();
  for (const int rank : ranks) network::push(rank);
}

template <class Ranks>
void signal_near_images(Kind kind, const Ranks& ranks) {
  for (const int rank : ranks) {
    CAFETTO_ASSERT(rank >= 0 && rank < job.size);
    if (is_on_node(rank))
      signal(kind, job.rank, rank).store(++partner(rank).sent[kind], std::memory_order_release);
  }
  std::atomic_thread_fence(std::memory_order_seq_cst);
  for (const int rank : ranks) {
    if (is_on_node(rank)) wake_if_last(record_of(rank));
  }
}

// A stopped image ends the wait at once. Failed ones are left out, and reported at the end.
template <class Ranks, class Answered>
void await_signals(Kind kind, const Ranks& ranks, Answered has_answered) {
  int missing = -1;
  os::Clock::time_point next_inquiry{};
  const auto settled_despite_departures = [&] {
    const bool inquires = job.spans_nodes && os::Clock::now() >= next_inquiry;
    bool waiting = false;
    for (const int rank : ranks) {
      if (has_answered(rank)) continue;
      const ImageState state = inquires ? inquire_state(rank) : state_of(rank);
      if (has_answered(rank)) continue;  // again, for it may answer and then depart
      if (state != ImageState::running) missing = rank;
      if (state == ImageState::stopped) return true;
      waiting = waiting || state == ImageState::running;
    }
    if (inquires) next_inquiry = os::Clock::now() + 5ms;
    return !waiting;
  };
  auto awaited = ranks.begin();
  const auto settled = [&] {
    while (awaited != ranks.end() && has_answered(*awaited)) ++awaited;
    return awaited == ranks.end() || (anyone_departed() && settled_despite_departures());
  };
  const auto name_silent = [&] {
    std::vector<int> silent;
    std::ranges::remove_copy_if(ranks, std::back_inserter(silent), has_answered);
    std::ranges::sort(silent);
    return name_images(silent);
  };
  const auto wait = [&] {
    if (node::holds_soon(settled)) return;
    node::Waiter waiter(node::here.own_record().own_waiters);
    while (!settled()) {
      waiter.pause();
      if (waiter.is_armed()) show_missing_signals(ranks, has_answered);
    }
  };
  explain_deadlock(wait, name_silent);
  if (observer != nullptr) [[unlikely]] {
    for (const int rank : ranks) {
      if (has_answered(rank)) observer->acquire(sync_point(kind, rank, job.rank), 1);
    }
  }
  if (missing >= 0) raise_departed(missing);
}

template <class Ranks>
void exchange_signals(const Ranks& ranks, Stat stat) {
  const auto has_answered = [](int rank) {
    return signal(statement, rank, job.rank).load(std::memory_order_acquire) >=
           partner(rank).sent[statement];
  };
  observe_signals(statement, ranks);
  if (!job.spans_nodes) {
    end_segment();
    signal_near_images(statement, ranks);
    return await_signals(statement, ranks, has_answered);
  }
  static auto& far = *new std::vector<int>;  // only one thread may be here
  far.clear();
  std::ranges::remove_copy_if(ranks, std::back_inserter(far), is_on_node);
  if (!far.empty())
    signal_far_images(statement, far, end_segment_by_promise(far, Effect::count, stat));
  if (far.size() != std::ranges::size(ranks) || far.empty()) {
    end_segment();
    signal_near_images(statement, ranks);
  }
  const auto rely_on_partners = [] {
    for (const int rank : far) network::rely_on(topic_of(rank, partner(rank).sent[statement]));
  };
  try {
    await_signals(statement, ranks, has_answered);
  } catch (const Error&) {  // the survivors have synchronized all the same
    rely_on_partners();
    throw;
  }
  rely_on_partners();
}

void check_image_set(std::span<const int> images) {
  static std::uint64_t number = 0;
  ++number;
  const Team& team = current_team();
  for (const int image : images) {
    if (image < 1 || image > team.size()) {
      raise(Condition::other, "there is no image ", image, ": the images are 1 to ", team.size());
    }
    if (std::exchange(partner(team.rank_of(image)).last_statement, number) == number) {
      raise(Condition::other, "image ", image, " is named twice");
    }
  }
}

}  // namespace

void start_image_synchronization() {
  const auto images = static_cast<std::size_t>(job.size);
  signals_offset = reserve_symmetric(images * sizeof(Signals));
  partners = new ZeroedTable<Partner>(images);
}

void sync_images(std::span<const int> images, Stat stat) {
  check_image_set(images);
  const Team& team = current_team();
  exchange_signals(
      images | std::views::transform([&team](int image) { return team.rank_of(image); }), stat);
}

void sync_with_every_image(Stat stat) { exchange_signals(current_team().ranks, stat); }

void sync_memory() {
  if (observer != nullptr) observer->end_segment();
  end_segment();
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (!job.spans_nodes) return;
  network::rely_on_all_promises();  // the program may have seen a post with EVENT_QUERY
  node::note_poll();
}

void sync_notify(int rank) {
  require_not_failed(rank);
  node::order_output();
  const std::array ranks{rank};
  observe_signals(notification, ranks);
  if (is_on_node(rank)) return signal_near_images(notification, ranks);
  signal_far_images(notification, ranks, {});
}

void sync_wait(int rank) {
  if (observer != nullptr) observer->end_segment();
  await_signals(notification, std::array{rank}, [](int from) {
    return signal(notification, from, job.rank).load(std::memory_order_acquire) >
           partner(from).notifications_taken;
  });
  ++partner(rank).notifications_taken;
}

}  // namespace cafetto::core
