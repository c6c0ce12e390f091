#include "core/coordination/collectives.hpp"

#include "core/coordination/network_collectives.hpp"
#include "core/coordination/node_collectives.hpp"
#include "core/job/departures.hpp"
#include "core/job/observer.hpp"

namespace cafetto::core {
namespace {

// Members keep a result of up to this size for those that miss it when an image is killed.
constexpr std::size_t largest_kept_result = 16 * kib;

// Returns false if a member on this node, or one that the leader has heard of, has departed.
template <class Gather, class Exchange>
bool gather_and_exchange(Team& team, const Section& data, std::uint64_t label, Gather gather,
                         Exchange exchange) {
  NodeGroup& group = team.group;
  try {
    bool completed = true;
    if (group.size() > 1) gather();
    try {
      if (group.position() == 0) exchange();
    } catch (const TeamLink::Abandoned&) {
      completed = false;
    }
    if (group.size() == 1) return completed;
    *group.outgoing() = static_cast<std::byte>(completed);
    group.synchronize(plain_label);
    if (*group.incoming(0) == std::byte{0}) return false;
    if (label != plain_label) broadcast_on_node(group, data, label, 0);
    return true;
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
  if (!link.begin_operation(label) || !gather_and_exchange(team, data, label, gather, exchange)) {
    return link.meet_survivors(data);
  }
  const bool keeps = data.bytes() <= largest_kept_result || purpose == Purpose::form_team;
  link.complete_operation(keeps ? &data : nullptr);
  return -1;
}

}  // namespace

int synchronize_survivors(Team& team) {
  if (observer != nullptr) observer->meet(team, {.orders_segments = true});
  if (!team.link) return team.group.synchronize_survivors(plain_label);
  return across_nodes(
      team, Section(nullptr, {}), Purpose::plain, [&] { team.group.synchronize(plain_label); },
      [&] { barrier_across_nodes(*team.link); });
}

void synchronize(Team& team) {
  const int missing = synchronize_survivors(team);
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

void broadcast(Team& team, const Section& data, int source_image) {
  const int source = team.rank_of(source_image);
  if (observer != nullptr) {
    observer->meet(team, {.same_statement = true, .data = &data, .image = source_image});
    observer->access(job.rank, source == job.rank ? Use::read : Use::write, data);
  }
  if (team.size() == 1) return;
  const std::uint64_t label = label_for(Purpose::broadcast, data.bytes());
  if (!team.link) return broadcast_on_node(team.group, data, label, source_image - 1);
  const auto bring_to_leader = [&] {
    const int position = is_on_node(source) ? team.group.position_of(source) : 0;
    if (position == 0) return team.group.synchronize(label);
    broadcast_on_node(team.group, data, label, position);
  };
  const int missing = across_nodes(team, data, Purpose::broadcast, bring_to_leader, [&] {
    broadcast_across_nodes(*team.link, data, team.link->node_of(source));
  });
  if (missing >= 0) raise_departed(missing);
}

}  // namespace cafetto::core
