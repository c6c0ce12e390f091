// Teams: who is in them, and which one is current.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "core/coordination/node_group.hpp"
#include "core/coordination/team_link.hpp"
#include "core/job/direct_access.hpp"
#include "core/job/error.hpp"

namespace cafetto::core {

struct Coarray;

// What a team variable holds; see team_value.hpp. It is no address.
using TeamValue = void*;

// Where FORM TEAM puts an image. Its teams are counted from 0, in the order of their first members.
struct Membership {
  std::size_t team;
  std::int64_t new_index;  // 0: none
  auto operator<=>(const Membership&) const = default;
};
using Partition = std::span<const Membership>;  // by position in the parent
struct PartitionOrder {
  bool operator()(Partition left, Partition right) const {
    return std::ranges::lexicographical_compare(left, right);
  }
};

// The members of a team and their means to meet, but not its number. It lasts for the whole run.
struct Team {
  Team(Team* parent, std::uint64_t id, const std::vector<int>& members,
       const std::vector<node::BarrierState*>& barrier_states);

  [[nodiscard]] int size() const { return static_cast<int>(ranks.size()); }

  // Faults unless `image` is one of the team's.
  [[nodiscard]] int rank_of(std::int64_t image) const {
    if (image < 1 || image > size()) [[unlikely]] {
      fault("there is no image ", image, ": the ", parent == nullptr ? "job" : "team",
            " has images 1 to ", size());
    }
    return ranks[static_cast<std::size_t>(image - 1)];
  }

  Team* parent;
  std::uint64_t id;           // the same on all members
  TeamValue value = nullptr;  // by which it last became the current team
  std::span<const int> ranks;
  int own_image;
  std::span<std::byte* const> coarray_bases;  // null for images on other nodes
  NodeGroup group;
  std::unique_ptr<TeamLink> link;         // null if all members are on this node
  std::optional<int> communicator;        // MPI's Fortran handle, if the program uses MPI
  std::unordered_set<Coarray*> coarrays;  // allocated while it was current
  std::map<Partition, std::unique_ptr<Team>, PartitionOrder> children;
  Partition partition;                           // its key in its parent
  std::size_t sibling_index = 0;                 // which of that partition's teams it is
  std::map<int, std::span<const int>> siblings;  // their ranks, filled on demand
};

extern constinit Team* current_team_pointer;
inline Team& current_team() { return *current_team_pointer; }

void start_initial_team();
Team& initial_team();

Team& parent_team();
int communicator_of(const Team& team);

// If images have failed, it defines the variable with a team of survivors before it raises.
void form_team(std::int64_t number, const int* new_index, TeamValue& variable);

// The members of a team that was formed together with the current one; -1 is the initial team.
std::span<const int> sibling_ranks(std::int64_t number);
int rank_in_sibling(std::int64_t number, int image);

void change_team(const void* value);
void sync_team(Team& team);

// Synchronizes and calls `clear_up`. Then deallocates the coarrays that the team still holds.
void end_team(void (*clear_up)());

}  // namespace cafetto::core
