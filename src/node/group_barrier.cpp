#include "node/group_barrier.hpp"

#include <algorithm>

#include "node/node.hpp"
#include "node/wait.hpp"
#include "support/assert.hpp"

namespace cafetto::node {
namespace {

// Up to this many members watch each other's slots. More count their arrivals in a tree.
constexpr int fan_in = 8;

}  // namespace

GroupBarrier::GroupBarrier(std::vector<Member> members, int own_position)
    : members_(std::move(members)),
      position_(own_position),
      queue_(&here.record(members_.front().index).group_waiters) {
  CAFETTO_ASSERT(position_ < size() && node_index(position_) == here.index);
}

int GroupBarrier::synchronize() {
  CAFETTO_ASSERT(slot(position_, round_).round.load(std::memory_order_relaxed) == round_);
  ++round_;
  slot(position_, round_).round.store(round_, std::memory_order_release);
  std::atomic_thread_fence(std::memory_order_seq_cst);  // the last to arrive sees all slots
  int missing = -1;
  const auto settled = [&] {
    return here.anyone_departed() && settled_despite_departures(missing);
  };

  if (size() <= fan_in) {
    int awaited = 0;
    const auto is_complete = [&] {
      while (awaited < size() && (awaited == position_ || has_arrived(awaited))) ++awaited;
      return awaited == size() || settled();
    };
    if (is_complete()) {
      queue_->wake_after_seq_cst_write();
    } else {
      wait_until(*queue_, is_complete);
    }
    return missing;
  }

  auto& completed = members_.front().barrier_state->completed_round.value;
  if (here.anyone_departed()) {
    // The tree no longer counts true, and nobody climbs it in any later round.
    if (settled()) queue_->wake();
  } else if (climb_tree()) {
    completed.store(round_, std::memory_order_release);
    queue_->wake();
  }
  wait_until(*queue_,
             [&] { return completed.load(std::memory_order_acquire) >= round_ || settled(); });
  return missing;
}

// Returns true to the last member to arrive. The counters' acquire-release chain carries every
// member's earlier writes to it.
bool GroupBarrier::climb_tree() {
  std::size_t level = 0;
  for (int child_width = 1; child_width < size(); child_width *= fan_in, ++level) {
    const int width = child_width * fan_in;
    const int first = position_ / width * width;
    const int children = (std::min(width, size() - first) + child_width - 1) / child_width;
    CAFETTO_ASSERT(level < member(first).barrier_state->arrivals.size());
    auto& arrivals = member(first).barrier_state->arrivals[level].value;
    if (arrivals.fetch_add(1, std::memory_order_acq_rel) + 1 !=
        round_ * static_cast<std::uint64_t>(children)) {
      return false;
    }
  }
  return true;
}

bool GroupBarrier::settled_despite_departures(int& missing) {
  bool waiting = false;
  int failed = -1;
  for (int position = 0; position < size(); ++position) {
    // State first: an image that arrives and then departs must be seen as arrived.
    const ImageState state = here.record(node_index(position)).state.load();
    if (has_arrived(position)) continue;
    if (state == ImageState::stopped) {
      broken_ = true;
      missing = position;
      return true;
    }
    if (state == ImageState::running) waiting = true;
    if (state == ImageState::failed && failed < 0) failed = position;
  }
  if (!waiting) missing = failed;
  return !waiting;
}

}  // namespace cafetto::node
