// The members of a team that are on this node, and their barrier.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "node/group_barrier.hpp"

namespace cafetto::core {

// Why a team meets. Members that disagree have lost step, and must not read each other's data.
enum class Purpose : std::uint8_t {
  plain,
  start,
  form_team,
  allocate,
  reduce,
  broadcast,
  broadcast_without_stat
};

constexpr std::uint64_t label_for(Purpose purpose, std::size_t bytes) {
  return bytes << 8U | static_cast<std::uint8_t>(purpose);
}
constexpr std::uint64_t plain_label = label_for(Purpose::plain, 0);

[[noreturn]] void fault_out_of_step(std::uint64_t own_label, int rank, std::uint64_t its_label);

class NodeGroup {
 public:
  // `ranks` and `barrier_states` are the whole team's. The first member on a node leads its group.
  NodeGroup(std::span<const int> ranks, const std::vector<node::BarrierState*>& barrier_states);

  [[nodiscard]] int size() const { return barrier_.size(); }
  [[nodiscard]] int position() const { return barrier_.position(); }
  [[nodiscard]] int position_of(int rank) const;

  // Ends the segment. Returns the rank of a stopped or failed member, or -1.
  int synchronize_survivors(std::uint64_t label);
  void synchronize(std::uint64_t label);

  // Whether a member came to the last barrier.
  [[nodiscard]] bool has_arrived(int position) const { return barrier_.has_arrived(position); }

  // What this member shows at the next barrier.
  std::byte* outgoing() { return barrier_.outgoing().payload.data(); }

  // What a member showed at the last one. Faults if it came for another purpose.
  [[nodiscard]] const std::byte* incoming(int position) const {
    const node::BarrierState::Slot& slot = barrier_.incoming(position);
    if (slot.label != label_) {
      fault_out_of_step(label_, ranks_[static_cast<std::size_t>(position)], slot.label);
    }
    return slot.payload.data();
  }

 private:
  std::vector<int> ranks_;
  node::GroupBarrier barrier_;
  std::uint64_t label_ = 0;
};

}  // namespace cafetto::core
