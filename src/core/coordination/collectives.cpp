#include "core/coordination/collectives.hpp"

#include "core/coordination/network_barrier.hpp"
#include "core/coordination/network_collectives.hpp"
#include "core/coordination/node_collectives.hpp"
#include "core/data/copy.hpp"
#include "core/job/departures.hpp"
#include "core/job/observer.hpp"
#include "network/phases.hpp"

namespace cafetto::core {
namespace {

// Members keep a result of up to this size for those that miss it when an image is killed.
constexpr std::size_t largest_kept_result = 16 * kib;

// The leader shows whether it has completed the operation, and behind that a small result.
bool release_node(NodeGroup& group, const Section& data, std::uint64_t label, bool completed) {
  constexpr std::size_t result_offset = 16;
  const bool rides_along = result_offset + data.bytes() <= node::barrier_payload_bytes;
  const bool leads = group.position() == 0;
  *group.outgoing() = static_cast<std::byte>(completed);
  if (leads && rides_along) pack(group.outgoing() + result_offset, data, 0, data.count());
  group.synchronize(plain_label);
  if (*group.incoming(0) == std::byte{0}) return false;
  if (!rides_along) {
    broadcast_on_node(group, data, label, 0);
  } else if (!leads) {
    unpack(data, 0, data.count(), group.incoming(0) + result_offset);
  }
  return true;
}

// Returns false if a member on this node, or one that the leader has heard of, has departed.
template <class Gather, class Exchange>
bool gather_and_exchange(Team& team, const Section& data, std::uint64_t label, Gather gather,
                         Exchange exchange) {
  // Only between two images is a message to the other sure to be what lets it go on.
  settle_puts(team.size() == 2 ? team.ranks[static_cast<std::size_t>(2 - team.own_image)]
                               : network::no_rank,
              Effect::count);
  NodeGroup& group = team.group;
  try {
    bool completed = true;
    if (group.size() > 1) gather();
    try {
      if (group.position() == 0) exchange();
    } catch (const TeamLink::Abandoned&) {
      completed = false;
    }
    return group.size() == 1 ? completed : release_node(group, data, label, completed);
  } catch (const Error& error) {
    if (error.condition == Condition::fault) throw;
    return false;  // and so do all others on this node
  }
}

// For a team on several nodes. Returns the rank of a missing member, or -1.
template <class Gather, class Exchange>
int across_nodes(Team& team, const Section& data, Purpose purpose, Gather gather,
                 Exchange exchange) {
  const std::uint64_t label = label_for(purpose, data.bytes());
  TeamLink& link = *team.link;
  close_segment();
  if (!link.begin_operation(label) || !gather_and_exchange(team, data, label, gather, exchange)) {
    return link.meet_survivors(data);
  }
  const bool keeps = data.bytes() <= largest_kept_result || purpose == Purpose::form_team;
  link.complete_operation(keeps ? &data : nullptr);
  return -1;
}

int synchronize_nodes(Team& team, Stat stat) {
  TeamLink& link = *team.link;
  const bool counts_marks = team.parent == nullptr;
  bool has_marks = false;
  const Section result(&has_marks, {.bytes = sizeof has_marks});
  close_segment();
  const bool is_intact = link.begin_operation(plain_label);
  if (is_intact && counts_marks) mark_puts(team, stat == Stat::absent);
  const auto gather = [&] { team.group.synchronize(plain_label); };
  const auto exchange = [&] {
    if (!counts_marks) return barrier_across_nodes(link);
    has_marks = barrier_across_nodes(team);
  };
  if (is_intact && gather_and_exchange(team, result, plain_label, gather, exchange)) {
    link.complete_operation(&result);
    if (has_marks) network::begin_next_phase();
    return -1;
  }
  const int missing = link.meet_survivors(result);
  // Others have gone on, but this node cannot tell whether the puts that they rely on have come.
  if (missing < 0 && has_marks) fault("image ", link.departed_member() + 1, " has failed");
  return missing;
}

}  // namespace

int synchronize_survivors(Team& team, Stat stat) {
  if (observer != nullptr) observer->meet(team, {.orders_segments = true});
  return team.link ? synchronize_nodes(team, stat) : team.group.synchronize_survivors(plain_label);
}

void synchronize(Team& team, Stat stat) {
  const int missing = synchronize_survivors(team, stat);
  if (missing >= 0) raise_departed(missing);
}

void reduce(Team& team, const Section& data, const Reduction& reduction, int result_image,
            Purpose purpose) {
  if (result_image != every_image) static_cast<void>(team.rank_of(result_image));
  if (observer != nullptr) {
    const bool is_subroutine = purpose == Purpose::reduce;
    observer->meet(team, {!is_subroutine, is_subroutine || purpose == Purpose::allocate,
                          is_subroutine ? &data : nullptr, result_image});
    const bool gets_result = result_image == every_image || result_image == team.own_image;
    if (is_subroutine) observer->access(job.rank, gets_result ? Use::write : Use::read, data);
  }
  if (team.size() == 1) return;
  const std::uint64_t label = label_for(purpose, data.bytes());
  if (!team.link) {
    return reduce_on_node(team.group, data, reduction, label,
                          result_image == every_image ? every_position : result_image - 1);
  }
  const int missing = across_nodes(
      team, data, purpose, [&] { reduce_on_node(team.group, data, reduction, label, 0); },
      [&] { reduce_across_nodes(*team.link, data, reduction); });
  if (missing >= 0) raise_departed(missing);
}

void broadcast(Team& team, const Section& data, int source_image, Stat stat) {
  const int source = team.rank_of(source_image);
  if (observer != nullptr) {
    observer->meet(team, {.same_statement = true, .data = &data, .image = source_image});
    observer->access(job.rank, source == job.rank ? Use::read : Use::write, data);
  }
  if (team.size() == 1) return;
  const bool runs_ahead =
      team.link && stat == Stat::absent && team.link->may_run_ahead(data.bytes());
  const Purpose purpose = runs_ahead ? Purpose::broadcast_without_stat : Purpose::broadcast;
  const std::uint64_t label = label_for(purpose, data.bytes());
  if (!team.link) return broadcast_on_node(team.group, data, label, source_image - 1);
  TeamLink& link = *team.link;
  const auto bring_to_leader = [&] {
    const int position = is_on_node(source) ? team.group.position_of(source) : 0;
    if (position == 0) return team.group.synchronize(label);
    broadcast_on_node(team.group, data, label, position);
  };
  const auto exchange = [&] {
    link.throw_if_abandoned();
    if (!runs_ahead) barrier_across_nodes(link);
    broadcast_across_nodes(link, data, link.node_at(source_image - 1));
  };
  if (!runs_ahead) {
    const int missing = across_nodes(team, data, purpose, bring_to_leader, exchange);
    if (missing >= 0) raise_departed(missing);
    return;
  }
  close_segment();
  if (!link.begin_unsynchronized_operation(label) ||
      !gather_and_exchange(team, data, label, bring_to_leader, exchange)) {
    raise_departed(link.departed_member());
  }
}

}  // namespace cafetto::core
