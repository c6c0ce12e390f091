#include "core/coordination/node_group.hpp"

#include <algorithm>
#include <iterator>

#include "core/coordination/segment.hpp"
#include "core/job/departures.hpp"
#include "core/job/error.hpp"

namespace cafetto::core {
namespace {

std::string describe(std::uint64_t label) {
  const std::size_t bytes = label >> 8U;
  switch (static_cast<Purpose>(label & 0xFFU)) {
    case Purpose::start: return "the loading of coarray code";
    case Purpose::form_team: return "FORM TEAM";
    case Purpose::allocate: return "ALLOCATE";
    case Purpose::reduce: return text("a reduction of ", bytes, " bytes");
    case Purpose::broadcast: return text("a broadcast of ", bytes, " bytes");
    case Purpose::broadcast_without_stat:
      return text("a broadcast of ", bytes, " bytes without STAT=");
    default: return "a synchronization";
  }
}

std::vector<int> those_on_node(std::span<const int> ranks) {
  std::vector<int> local;
  std::ranges::copy_if(ranks, std::back_inserter(local), is_on_node);
  return local;
}

std::vector<node::GroupBarrier::Member> barrier_members(
    std::span<const int> ranks, const std::vector<node::BarrierState*>& barrier_states) {
  std::vector<node::GroupBarrier::Member> members;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    if (is_on_node(ranks[i])) members.push_back({job.node_indices[ranks[i]], barrier_states[i]});
  }
  return members;
}

}  // namespace

void fault_out_of_step(std::uint64_t own_label, int rank, std::uint64_t its_label) {
  fault("this image is in ", describe(own_label), ", but image ", rank + 1, " is in ",
        describe(its_label));
}

NodeGroup::NodeGroup(std::span<const int> ranks,
                     const std::vector<node::BarrierState*>& barrier_states)
    : ranks_(those_on_node(ranks)),
      barrier_(barrier_members(ranks, barrier_states), position_of(job.rank)) {}

int NodeGroup::position_of(int rank) const {
  return static_cast<int>(std::ranges::find(ranks_, rank) - ranks_.begin());
}

int NodeGroup::synchronize_survivors(std::uint64_t label) {
  end_segment();
  barrier_.outgoing().label = label_ = label;
  const int missing = barrier_.synchronize();
  return missing < 0 ? -1 : ranks_[static_cast<std::size_t>(missing)];
}

void NodeGroup::synchronize(std::uint64_t label) {
  const int missing = synchronize_survivors(label);
  if (missing >= 0) raise_departed(missing);
}

}  // namespace cafetto::core
