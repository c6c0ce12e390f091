// FORM TEAM, and the teams that the same statement formed beside ours.
#include <algorithm>
#include <mutex>
#include <tuple>
#include <unordered_map>

#include "core/coordination/collectives.hpp"
#include "core/coordination/survivors.hpp"
#include "core/coordination/team.hpp"
#include "core/coordination/team_value.hpp"
#include "node/local_heap.hpp"
#include "node/shared_tables.hpp"
#include "support/assert.hpp"

namespace cafetto::core {
namespace {

// What an image brings to the statement. All zeros if it has failed.
struct Contribution {
  std::int64_t number;
  std::int64_t new_index;
  node::BarrierState* barrier_state;
};

struct ReleaseLocal {
  void operator()(void* block) const { node::release_local(block); }
};

// Returns false if an image has failed.
bool gather_contributions(Team& parent, const Contribution& own, std::vector<Contribution>& all) {
  // Each member fills in its own entry of a table of zeros, so a sum gathers them.
  all[static_cast<std::size_t>(parent.own_image - 1)] = own;
  const ElementType word{Category::integer, 8, 8};
  const Section table = Section::packed(all.data(), word, all.size() * sizeof own / word.bytes);
  if (completes([&] {
        reduce(parent, table, built_in_reduction(BuiltIn::sum, word), every_image,
               Purpose::form_team);
      })) {
    return true;
  }
  std::ranges::transform(gather_from_survivors(parent, own), all.begin(),
                         [](const auto& given) { return given.value_or(Contribution{}); });
  return false;
}

// Fills `numbers` with the teams', in the order of their first members.
std::vector<Membership> partition_of(const std::vector<Contribution>& all,
                                     std::vector<std::int64_t>& numbers) {
  std::vector<Membership> partition;
  partition.reserve(all.size());
  std::unordered_map<std::int64_t, std::size_t> indices;
  for (const Contribution& contribution : all) {
    const auto [entry, is_new] = indices.try_emplace(contribution.number, numbers.size());
    if (is_new) numbers.push_back(contribution.number);
    partition.push_back({entry->second, contribution.new_index});
  }
  return partition;
}

// Positions in the parent, in the order of the new team. Images without NEW_INDEX= fill the gaps.
std::vector<std::size_t> members_of(std::size_t team, Partition partition) {
  constexpr std::size_t vacant = ~std::size_t{0};
  const auto size = std::ranges::count(partition, team, &Membership::team);
  std::vector<std::size_t> members(static_cast<std::size_t>(size), vacant);
  for (std::size_t position = 0; position < partition.size(); ++position) {
    const auto [wanted_team, index] = partition[position];
    if (wanted_team != team || index == 0) continue;
    if (index < 1 || index > size || members[static_cast<std::size_t>(index - 1)] != vacant) {
      raise(Condition::other, "NEW_INDEX= is repeated, or not between 1 and ", size);
    }
    members[static_cast<std::size_t>(index - 1)] = position;
  }
  auto gap = members.begin();
  for (std::size_t position = 0; position < partition.size(); ++position) {
    if (partition[position] != Membership{team, 0}) continue;
    gap = std::find(gap, members.end(), vacant);
    CAFETTO_ASSERT(gap != members.end());
    *gap = position;
  }
  return members;
}

// Every image checks every team, so that all agree on whether the statement has succeeded.
void check_new_indices(Partition partition) {
  std::map<std::size_t, std::vector<Membership>> by_team;
  for (const Membership& membership : partition) by_team[membership.team].push_back(membership);
  for (const auto& [team, members] : by_team) members_of(team, members);
}

Team& add_child(Team& parent, const std::vector<Membership>& partition,
                const std::vector<Contribution>& all) {
  check_new_indices(partition);
  const std::size_t own = partition[static_cast<std::size_t>(parent.own_image - 1)].team;
  std::vector<int> ranks;
  std::vector<node::BarrierState*> barrier_states;
  for (const std::size_t position : members_of(own, partition)) {
    ranks.push_back(parent.ranks[position]);
    barrier_states.push_back(all[position].barrier_state);
  }
  // All members of the parent have formed the same number of children.
  const std::uint64_t id =
      std::hash<std::string>()(text(parent.id, " ", parent.children.size(), " ", own));
  auto team = std::make_unique<Team>(&parent, id, ranks, barrier_states);
  const auto entry = parent.children.emplace(node::share_table(partition), std::move(team)).first;
  entry->second->partition = entry->first;
  entry->second->sibling_index = own;
  return *entry->second;
}

}  // namespace

void form_team(std::int64_t number, const int* new_index, TeamValue& variable) {
  if (number < 1) raise(Condition::other, "the team number must be positive, not ", number);
  Team& parent = current_team();
  std::unique_ptr<void, ReleaseLocal> memory(
      node::allocate_shared(sizeof(node::BarrierState) + cache_line));
  auto* barrier_state =
      new (pointer_to(round_up(address_of(memory.get()), cache_line))) node::BarrierState{};
  const int index = new_index == nullptr ? 0 : *new_index < 1 ? -1 : *new_index;
  std::vector<Contribution> all(parent.ranks.size());
  const bool all_present = gather_contributions(parent, {number, index, barrier_state}, all);

  std::vector<std::int64_t> numbers;
  const std::vector<Membership> partition = partition_of(all, numbers);
  const auto known = parent.children.find(partition);
  const bool is_new = known == parent.children.end();
  Team& team = is_new ? add_child(parent, partition, all) : *known->second;
  if (is_new) std::ignore = memory.release();  // the new team's from here on
  variable = make_team_value(team, numbers);
  CAFETTO_ASSERT(team_number(variable) == number && &team_from_handle(variable) == &team);
  // Before any message can name the new teams. Reports a failure.
  if (!all_present || (is_new && parent.link)) synchronize(parent);
}

std::span<const int> sibling_ranks(std::int64_t number) {
  Team& team = current_team();
  if (number == -1) return initial_team().ranks;
  const int index = number > 0 ? find_sibling(team.value, number) : -1;
  if (index < 0) fault("no team with the number ", number, " was formed with the current one");
  static constinit std::mutex mutex;  // image selectors may be used from several threads
  const std::scoped_lock lock(mutex);
  std::span<const int>& ranks = team.siblings[index];
  if (ranks.empty()) {
    std::vector<int> members;
    for (const std::size_t position : members_of(static_cast<std::size_t>(index), team.partition))
      members.push_back(team.parent->ranks[position]);
    ranks = node::share_table(members);
  }
  return ranks;
}

int rank_in_sibling(std::int64_t number, int image) {
  const std::span<const int> ranks = sibling_ranks(number);
  if (image < 1 || static_cast<std::size_t>(image) > ranks.size()) {
    fault("there is no image ", image, ": team ", number, " has images 1 to ", ranks.size());
  }
  return ranks[static_cast<std::size_t>(image - 1)];
}

}  // namespace cafetto::core
