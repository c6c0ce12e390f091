// FORM TEAM, and the teams that the same statement formed beside ours.
#include <algorithm>
#include <mutex>
#include <tuple>

#include "core/coordination/collectives.hpp"
#include "core/coordination/team.hpp"
#include "core/job/departures.hpp"
#include "core/job/remote.hpp"
#include "node/local_heap.hpp"

namespace cafetto::core {
namespace {

// All zeros for an image that has failed.
struct Contribution {
  TeamRequest request;
  node::BarrierState* barrier_state;
};

struct ReleaseLocal {
  void operator()(void* block) const { node::release_local(block); }
};

Contribution own_contribution{};  // of the latest FORM TEAM

void tell_contribution(int /*caller*/, Reader& /*arguments*/, Buffer& results) {
  results.write(own_contribution);
}

// Collectives do not outlive a failure, so each survivor asks the others.
void collect_from_survivors(Team& parent, std::vector<Contribution>& all) {
  for (std::size_t position = 0; position < all.size(); ++position) {
    const int rank = parent.ranks[position];
    all[position] = state_of(rank) == ImageState::failed
                        ? Contribution{}
                        : RemoteCall(tell_contribution).call(rank).read<Contribution>();
  }
}

// Returns false if an image has failed.
bool exchange_contributions(Team& parent, std::vector<Contribution>& all) {
  // Each member fills in its own entry of a table of zeros, so a sum gathers them.
  all[static_cast<std::size_t>(parent.own_image - 1)] = own_contribution;
  const ElementType word{Category::integer, 8, 8};
  try {
    reduce(parent,
           Section::packed(all.data(), word, all.size() * sizeof(Contribution) / word.bytes),
           built_in_reduction(BuiltIn::sum, word), every_image, Purpose::form_team);
    return true;
  } catch (const Error& error) {
    if (error.condition != Condition::failed_image) throw;
  }
  collect_from_survivors(parent, all);
  return false;
}

// Positions in the parent, in the order of the new team. Images without NEW_INDEX= fill the gaps.
std::vector<std::size_t> members_of(std::int64_t number, const std::vector<TeamRequest>& requests) {
  constexpr std::size_t vacant = ~std::size_t{0};
  const auto size = std::ranges::count(requests, number, &TeamRequest::number);
  std::vector<std::size_t> members(static_cast<std::size_t>(size), vacant);
  for (std::size_t position = 0; position < requests.size(); ++position) {
    const auto [wanted_number, index] = requests[position];
    if (wanted_number != number || index == 0) continue;
    if (index < 1 || index > size || members[static_cast<std::size_t>(index - 1)] != vacant) {
      raise(Condition::other, "NEW_INDEX= is repeated, or not between 1 and ", size);
    }
    members[static_cast<std::size_t>(index - 1)] = position;
  }
  auto gap = members.begin();
  for (std::size_t position = 0; position < requests.size(); ++position) {
    if (requests[position] != TeamRequest{number, 0}) continue;
    gap = std::find(gap, members.end(), vacant);
    *gap = position;
  }
  return members;
}

// Every image checks every team, so that all agree on whether the statement has succeeded.
void check_new_indices(const std::vector<TeamRequest>& requests) {
  std::map<std::int64_t, std::vector<TeamRequest>> by_number;
  for (const TeamRequest& request : requests) by_number[request.number].push_back(request);
  for (const auto& [number, members] : by_number) members_of(number, members);
}

Team& add_child(Team& parent, std::vector<TeamRequest> requests,
                const std::vector<Contribution>& all) {
  const std::int64_t number = own_contribution.request.number;
  std::vector<int> ranks;
  std::vector<node::BarrierState*> barrier_states;
  for (const std::size_t position : members_of(number, requests)) {
    ranks.push_back(parent.ranks[position]);
    barrier_states.push_back(all[position].barrier_state);
  }
  // All members of the parent have formed the same number of children.
  const std::uint64_t id =
      std::hash<std::string>()(text(parent.id, " ", parent.children.size(), " ", number));
  auto team = std::make_unique<Team>(&parent, id, number, std::move(ranks), barrier_states);
  const auto entry = parent.children.emplace(std::move(requests), std::move(team)).first;
  entry->second->formation = &entry->first;
  return *entry->second;
}

}  // namespace

void form_team(std::int64_t number, const int* new_index, void*& variable) {
  if (number < 1) raise(Condition::other, "the team number must be positive, not ", number);
  Team& parent = current_team();
  std::unique_ptr<void, ReleaseLocal> memory(
      node::allocate_shared(sizeof(node::BarrierState) + cache_line));
  auto* barrier_state =
      new (pointer_to(round_up(address_of(memory.get()), cache_line))) node::BarrierState{};
  const int index = new_index == nullptr ? 0 : *new_index < 1 ? -1 : *new_index;
  own_contribution = {{number, index}, barrier_state};
  std::vector<Contribution> all(parent.ranks.size());
  const bool all_present = exchange_contributions(parent, all);

  std::vector<TeamRequest> requests;
  requests.reserve(all.size());
  for (const Contribution& contribution : all) requests.push_back(contribution.request);
  const auto known = parent.children.find(requests);
  const bool is_new = known == parent.children.end();
  if (is_new) check_new_indices(requests);
  variable = is_new ? &add_child(parent, std::move(requests), all) : known->second.get();
  if (is_new) std::ignore = memory.release();  // the new team's from here on
  // Before any message can name the new teams, or a contribution be replaced. Reports a failure.
  if (!all_present || (is_new && parent.link)) synchronize(parent);
}

const std::vector<int>& sibling_ranks(std::int64_t number) {
  Team& team = current_team();
  if (number == -1) return initial_team().ranks;
  static constinit std::mutex mutex;  // image selectors may be used from several threads
  const std::scoped_lock lock(mutex);
  std::vector<int>& ranks = team.siblings[number];
  if (ranks.empty() && team.parent != nullptr && number > 0) {
    for (const std::size_t position : members_of(number, *team.formation)) {
      ranks.push_back(team.parent->ranks[position]);
    }
  }
  if (ranks.empty()) fault("no team with the number ", number, " was formed with the current one");
  return ranks;
}

int rank_in_sibling(std::int64_t number, int image) {
  const std::vector<int>& ranks = sibling_ranks(number);
  if (image < 1 || static_cast<std::size_t>(image) > ranks.size()) {
    fault("there is no image ", image, ": team ", number, " has images 1 to ", ranks.size());
  }
  return ranks[static_cast<std::size_t>(image - 1)];
}

}  // namespace cafetto::core
