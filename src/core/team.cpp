#include "core/team.hpp"

#include <algorithm>
#include <cstring>

#include "core/coarray.hpp"
#include "core/job.hpp"
#include "core/sync.hpp"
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

std::vector<node::GroupBarrier::Member> barrier_members(
    const std::vector<int>& ranks, const std::vector<node::BarrierSeat*>& seats) {
  std::vector<node::GroupBarrier::Member> members;
  members.reserve(ranks.size());
  for (std::size_t i = 0; i < ranks.size(); ++i) members.push_back({ranks[i], seats[i]});
  return members;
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

std::vector<Application> exchange_applications(Team& parent, const Application& own) {
  std::memcpy(parent.barrier.outgoing().payload.data(), &own, sizeof own);
  synchronize(parent, Purpose::form_team);
  std::vector<Application> all(parent.ranks.size());
  int position = 0;
  for (Application& application : all) {
    std::memcpy(&application, payload_of(parent, position++), sizeof own);
  }
  return all;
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

Team::Team(Team* parent, std::int64_t number, std::vector<int> ranks,
           const std::vector<node::BarrierSeat*>& seats)
    : parent(parent),
      number(number),
      ranks(std::move(ranks)),
      own_image(own_position(this->ranks) + 1),
      barrier(barrier_members(this->ranks, seats), own_image - 1) {
  coarray_bases.reserve(this->ranks.size());
  for (const int rank : this->ranks) coarray_bases.push_back(coarray_base(rank));
  all_teams->insert(this);
}

void start_initial_team() {
  std::vector<int> ranks;
  std::vector<node::BarrierSeat*> seats;
  for (int rank = 0; rank < job.size; ++rank) {
    ranks.push_back(rank);
    seats.push_back(&node::here.record(rank).initial_seat);
  }
  all_teams = new std::unordered_set<const void*>;
  initial = new Team(nullptr, -1, std::move(ranks), seats);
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
  auto team = std::make_unique<Team>(&parent, request.number, std::move(ranks), seats);
  return *parent.children.emplace(std::move(requests), std::move(team)).first->second;
}

void change_team(Team& team) {
  if (team.parent != &current_team()) fault("the team was not formed by the current team");
  make_current(team);
  synchronize(team, Purpose::plain);
}

void sync_team(Team& team) {
  const Team* ancestor = &current_team();
  while (ancestor != nullptr && ancestor != &team) ancestor = ancestor->parent;
  if (ancestor == nullptr && team.parent != &current_team()) {
    fault("the team is not the current team, an ancestor or a child of it");
  }
  synchronize(team, Purpose::plain);
}

void end_team(void (*forget)(Coarray&)) {
  Team& team = current_team();
  if (team.parent == nullptr) fault("there is no CHANGE TEAM to end");
  const int missing = synchronize_survivors(team, Purpose::plain);
  while (!team.coarrays.empty()) {
    Coarray& coarray = **team.coarrays.begin();
    release_coarray(coarray);
    forget(coarray);
  }
  make_current(*team.parent);
  if (missing >= 0) raise_departed(missing);
}

}  // namespace cafetto::core
