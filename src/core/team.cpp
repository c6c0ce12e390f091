#include "core/team.hpp"

#include <algorithm>

#include "core/coarray.hpp"
#include "core/collectives.hpp"
#include "core/departures.hpp"
#include "network/plugins.hpp"
#include "node/local_heap.hpp"

CafettoDirectAccess cafetto_direct_access{};

namespace cafetto::core {

constinit Team* current_team_pointer = nullptr;

namespace {

Team* initial = nullptr;
std::unordered_set<const void*>* all_teams = nullptr;

int own_position(const std::vector<int>& ranks) {
  return static_cast<int>(std::ranges::find(ranks, job.rank) - ranks.begin());
}

void make_current(Team& team) {
  current_team_pointer = &team;
  cafetto_direct_access = {team.ranks.size(), team.coarray_bases.data()};
}

struct Application {
  TeamRequest request;
  node::BarrierSeat* seat;
};

struct ReleaseLocal {
  void operator()(void* block) const { node::release_local(block); }
};

// Each member fills in its own entry of a table of zeros, so a sum gathers them.
std::vector<Application> exchange_applications(Team& parent, const Application& own) {
  std::vector<Application> all(parent.ranks.size());
  all[static_cast<std::size_t>(parent.own_image - 1)] = own;
  const ElementType word{Category::integer, 8, 8};
  reduce(parent, Section::packed(all.data(), word, all.size() * sizeof own / word.bytes),
         built_in_reduction(BuiltIn::sum, word), every_image, Purpose::form_team);
  return all;
}

// All members of the parent have formed the same number of children.
std::uint64_t child_id(const Team& parent, std::int64_t number) {
  return std::hash<std::string>()(text(parent.id, " ", parent.children.size(), " ", number));
}

// Collective over the team the first time, which is why it is not left until someone asks.
void create_communicator(Team& team) {
  if (team.communicator || job.transport == nullptr || network::programs_mpi() == nullptr) return;
  const int* ranks = team.parent == nullptr ? nullptr : team.ranks.data();
  if (int handle = 0; job.transport->communicator(ranks, team.size(), handle))
    team.communicator = handle;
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
      raise(Condition::other, "NEW_INDEX=", index, " is repeated or not between 1 and ", size);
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

}  // namespace

Team::Team(Team* parent, std::uint64_t id, std::int64_t number, std::vector<int> members,
           const std::vector<node::BarrierSeat*>& seats)
    : parent(parent),
      id(id),
      number(number),
      ranks(std::move(members)),
      own_image(own_position(ranks) + 1),
      group(ranks, seats),
      link(group.size() == size() ? nullptr : std::make_unique<TeamLink>(id, ranks)) {
  coarray_bases.reserve(ranks.size());
  for (const int rank : ranks)
    coarray_bases.push_back(is_on_node(rank) ? coarray_base(rank) : nullptr);
  all_teams->insert(this);
}

void start_initial_team() {
  std::vector<int> ranks;
  std::vector<node::BarrierSeat*> seats;
  for (int rank = 0; rank < job.size; ++rank) {
    ranks.push_back(rank);
    seats.push_back(is_on_node(rank) ? &record_of(rank).initial_seat : nullptr);
  }
  all_teams = new std::unordered_set<const void*>;
  initial = new Team(nullptr, 0, -1, std::move(ranks), seats);
  create_communicator(*initial);
  make_current(*initial);
}

Team& initial_team() { return *initial; }

Team& team_from_handle(const void* handle) {
  if (!all_teams->contains(handle)) fault("the team variable has not been defined by FORM TEAM");
  return *static_cast<Team*>(const_cast<void*>(handle));
}

Team& form_team(TeamRequest request) {
  if (request.number < 1) fault("the team number must be positive, not ", request.number);
  Team& parent = current_team();
  std::unique_ptr<void, ReleaseLocal> memory(
      node::allocate_shared(sizeof(node::BarrierSeat) + cache_line));
  auto* seat = new (pointer_to(round_up(address_of(memory.get()), cache_line))) node::BarrierSeat{};
  const std::vector<Application> applications = exchange_applications(parent, {request, seat});

  std::vector<TeamRequest> requests;
  requests.reserve(applications.size());
  for (const Application& application : applications) requests.push_back(application.request);
  if (const auto known = parent.children.find(requests); known != parent.children.end()) {
    return *known->second;
  }
  std::vector<int> ranks;
  std::vector<node::BarrierSeat*> seats;
  for (const std::size_t position : members_of(request.number, requests)) {
    ranks.push_back(parent.ranks[position]);
    seats.push_back(applications[position].seat);
  }
  static_cast<void>(memory.release());  // the new team's from here on
  auto team = std::make_unique<Team>(&parent, child_id(parent, request.number), request.number,
                                     std::move(ranks), seats);
  Team& formed = *parent.children.emplace(std::move(requests), std::move(team)).first->second;
  if (parent.link) synchronize(parent);  // before any message can name the new teams
  return formed;
}

void change_team(Team& team) {
  if (team.parent != &current_team()) fault("the team was not formed by the current team");
  make_current(team);
  synchronize(team);
  create_communicator(team);
}

void sync_team(Team& team) {
  const Team* ancestor = &current_team();
  while (ancestor != nullptr && ancestor != &team) ancestor = ancestor->parent;
  if (ancestor == nullptr && team.parent != &current_team()) {
    fault("the team is not the current team, an ancestor or a child of it");
  }
  synchronize(team);
}

void end_team(void (*forget)(Coarray&)) {
  Team& team = current_team();
  if (team.parent == nullptr) fault("there is no CHANGE TEAM to end");
  const int missing = synchronize_survivors(team);
  while (!team.coarrays.empty()) {
    Coarray& coarray = **team.coarrays.begin();
    const bool belongs_to_runtime = coarray.belongs_to_runtime;
    release_coarray(coarray);
    if (!belongs_to_runtime) forget(coarray);
  }
  make_current(*team.parent);
  if (missing >= 0) raise_departed(missing);
}

}  // namespace cafetto::core
