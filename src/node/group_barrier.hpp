// A barrier among some images of one machine that also lets each show the others a few bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "node/barrier_state.hpp"
#include "node/wait_queue.hpp"

namespace cafetto::node {

class GroupBarrier {
 public:
  struct Member {
    int index;  // on the node
    BarrierState* barrier_state;
  };

  GroupBarrier(std::vector<Member> members, int own_position);

  [[nodiscard]] int size() const { return static_cast<int>(members_.size()); }
  [[nodiscard]] int position() const { return position_; }
  [[nodiscard]] int node_index(int position) const { return member(position).index; }

  // What this member shows in the next round.
  BarrierState::Slot& outgoing() { return broken_ ? scratch_ : slot(position_, round_ + 1); }

  // Waits for all members that have not failed, and returns the position of one that is missing,
  // or -1. If a member has stopped, returns that one without waiting for the others.
  int synchronize();

  // What a member showed in the last round; readable until this member's next synchronize().
  [[nodiscard]] const BarrierState::Slot& incoming(int position) const {
    return slot(position, round_);
  }
  [[nodiscard]] bool has_arrived(int position) const {
    return incoming(position).round.load(std::memory_order_acquire) >= round_;
  }

 private:
  [[nodiscard]] const Member& member(int position) const {
    return members_[static_cast<std::size_t>(position)];
  }
  [[nodiscard]] BarrierState::Slot& slot(int position, std::uint64_t round) const {
    return member(position).barrier_state->slots[round % 2];
  }
  bool climb_tree();
  bool settled_despite_departures(int& missing);

  std::vector<Member> members_;
  int position_;
  WaitQueue* queue_;
  std::uint64_t round_ = 0;
  // Once a member has stopped, the others no longer keep in step, so payloads must stay untouched.
  bool broken_ = false;
  BarrierState::Slot scratch_{};
};

}  // namespace cafetto::node
