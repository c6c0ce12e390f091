#include "core/coordination/team.hpp"

#include <algorithm>
#include <array>

#include "core/coordination/allocation.hpp"
#include "core/coordination/collectives.hpp"
#include "core/coordination/team_value.hpp"
#include "core/data/coarray.hpp"
#include "core/job/departures.hpp"
#include "core/job/observer.hpp"
#include "network/plugins.hpp"
#include "node/shared_tables.hpp"
#include "support/assert.hpp"

CafettoDirectAccess cafetto_direct_access{};

namespace cafetto::core {

constinit Team* current_team_pointer = nullptr;

namespace {

Team* initial = nullptr;

int own_position(std::span<const int> ranks) {
  return static_cast<int>(std::ranges::find(ranks, job.rank) - ranks.begin());
}

void make_current(Team& team) {
  CAFETTO_ASSERT(team.value != nullptr &&
                 team.ranks[static_cast<std::size_t>(team.own_image - 1)] == job.rank);
  current_team_pointer = &team;
  // An observer must see every access, so the scalar fast path then knows of no image.
  cafetto_direct_access.coarray_bases = team.coarray_bases.data();
  std::atomic_ref(cafetto_direct_access.image_count)
      .store(observer == nullptr ? team.ranks.size() : 0, std::memory_order_relaxed);
  end_direct_access_after_failure();
}

// Collective over the team the first time, which is why it is not left until someone asks.
void create_communicator(Team& team) {
  if (team.communicator || job.transport == nullptr || network::programs_mpi() == nullptr) return;
  const int* ranks = team.parent == nullptr ? nullptr : team.ranks.data();
  if (int handle = 0; job.transport->communicator(ranks, team.size(), handle))
    team.communicator = handle;
}

}  // namespace

Team::Team(Team* parent, std::uint64_t id, const std::vector<int>& members,
           const std::vector<node::BarrierState*>& barrier_states)
    : parent(parent),
      id(id),
      ranks(node::share_table(members)),
      own_image(own_position(ranks) + 1),
      group(ranks, barrier_states),
      link(group.size() == size() ? nullptr : std::make_unique<TeamLink>(id, ranks)) {
  CAFETTO_ASSERT(own_image <= size() && barrier_states.size() == ranks.size());
  std::vector<std::byte*> bases;
  bases.reserve(ranks.size());
  for (const int rank : ranks) bases.push_back(is_on_node(rank) ? coarray_base(rank) : nullptr);
  coarray_bases = node::share_table(bases);
}

void start_initial_team() {
  std::vector<int> ranks;
  std::vector<node::BarrierState*> barrier_states;
  for (int rank = 0; rank < job.size; ++rank) {
    ranks.push_back(rank);
    barrier_states.push_back(is_on_node(rank) ? &record_of(rank).initial_barrier : nullptr);
  }
  initial = new Team(nullptr, 0, ranks, barrier_states);
  initial->value = make_team_value(*initial, std::array{std::int64_t{-1}});
  create_communicator(*initial);
  make_current(*initial);
}

Team& initial_team() { return *initial; }

Team& parent_team() {
  if (current_team().parent == nullptr) fault("the initial team has no parent");
  return *current_team().parent;
}

int communicator_of(const Team& team) {
  if (team.communicator) return *team.communicator;
  if (!initial->communicator) fault("the program is not linked to MPI, or MPI did not start it");
  fault("the team has no communicator until CHANGE TEAM has made it current");
}

void change_team(const void* value) {
  Team& team = team_from_handle(value);
  if (team.parent != &current_team())
    raise(Condition::other, "the team was not formed by the current team");
  team.value = const_cast<TeamValue>(value);
  make_current(team);
  synchronize(team);
  create_communicator(team);
}

void sync_team(Team& team) {
  const Team* ancestor = &current_team();
  while (ancestor != nullptr && ancestor != &team) ancestor = ancestor->parent;
  if (ancestor == nullptr && team.parent != &current_team()) {
    raise(Condition::other, "the team is not the current team, an ancestor or a child of it");
  }
  synchronize(team);
}

void end_team(void (*clear_up)()) {
  Team& team = current_team();
  if (team.parent == nullptr) fault("there is no CHANGE TEAM to end");
  const int missing = synchronize_survivors(team);
  clear_up();
  while (!team.coarrays.empty()) release_coarray(**team.coarrays.begin());
  make_current(*team.parent);
  if (missing >= 0) raise_departed(missing);
}

}  // namespace cafetto::core
