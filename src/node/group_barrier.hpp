// A barrier among some images of one machine that also lets each show the others a few bytes.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "node/control_block.hpp"

namespace cafetto::node {

constexpr std::size_t barrier_payload_bytes = 112;

// One member's part of a barrier, in shared memory. It starts as zeros.
struct BarrierSeat {
  // Rounds alternate between two slots: nobody can be two rounds ahead of a member still reading.
  struct alignas(cache_line) Slot {
    std::atomic<std::uint64_t> round;  // release store, after the payload
    std::uint64_t label;
    std::array<std::byte, barrier_payload_bytes> payload;
  };
  struct alignas(cache_line) Counter {
    std::atomic<std::uint64_t> value;
  };
  std::array<Slot, 2> slots;
  std::array<Counter, 7> arrivals;  // by level, for the tree nodes that start at this member
  Counter completed_round;          // in the first member's seat
};

class GroupBarrier {
 public:
  struct Member {
    int index;  // on the node
    BarrierSeat* seat;
  };

  GroupBarrier(std::vector<Member> members, int own_position);

  [[nodiscard]] int size() const { return static_cast<int>(members_.size()); }
  [[nodiscard]] int position() const { return position_; }
  [[nodiscard]] int node_index(int position) const { return member(position).index; }

  // What this member shows in the next round.
  BarrierSeat::Slot& outgoing() { return broken_ ? scratch_ : slot(position_, round_ + 1); }

  // Waits for all members that have not failed, and returns the position of one that is missing,
  // or -1. If a member has stopped, returns that one without waiting for the others.
  int synchronize();

  // What a member showed in the last round; readable until this member's next synchronize().
  [[nodiscard]] const BarrierSeat::Slot& incoming(int position) const {
    return slot(position, round_);
  }
  [[nodiscard]] bool has_arrived(int position) const {
    return incoming(position).round.load(std::memory_order_acquire) >= round_;
  }

 private:
  [[nodiscard]] const Member& member(int position) const {
    return members_[static_cast<std::size_t>(position)];
  }
  [[nodiscard]] BarrierSeat::Slot& slot(int position, std::uint64_t round) const {
    return member(position).seat->slots[round % 2];
  }
  bool climb_tree();
  bool settled_despite_departures(int& missing);

  std::vector<Member> members_;
  int position_;
  Bell* bell_;
  std::uint64_t round_ = 0;
  // Once a member has stopped, the others no longer keep in step, so payloads must stay untouched.
  bool broken_ = false;
  BarrierSeat::Slot scratch_{};
};

}  // namespace cafetto::node
