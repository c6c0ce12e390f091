#include "core/coordination/team_value.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "support/assert.hpp"

namespace cafetto::core {
namespace {

// From the top: a tag, the index of a numbering, and the low bits of the team's number.
constexpr std::uint64_t value_tag = 0xA;
constexpr unsigned numbering_bits = 28;
constexpr unsigned number_bits = 32;
constexpr std::uint64_t most_numberings = std::uint64_t{1} << numbering_bits;

// The numbers of a team and its siblings, less the bits that the value holds. So numbers that
// advance together share one.
struct Numbering {
  using Offset = std::pair<std::int64_t, std::size_t>;  // and the sibling's index

  Team* team;
  std::vector<Offset> offsets;  // sorted
  std::int64_t own_offset;
  std::size_t index;

  bool operator<(const Numbering& other) const {
    return team != other.team ? std::less()(team, other.team) : offsets < other.offsets;
  }
};

struct Numberings {
  std::set<Numbering> interned;
  std::vector<const Numbering*> by_index;
};

Numberings& numberings() {
  static auto* const instance = new Numberings;
  return *instance;
}

std::int64_t low_bits(std::uint64_t number) { return static_cast<std::uint32_t>(number); }

// Too large if the tag is wrong.
std::uint64_t numbering_index(const void* value) {
  return address_of(value) >> number_bits ^ value_tag << numbering_bits;
}

const Numbering& numbering_of(const void* value) {
  if (!is_team_handle(value)) fault("the team variable has not been defined by FORM TEAM");
  return *numberings().by_index[numbering_index(value)];
}

}  // namespace

TeamValue make_team_value(Team& team, std::span<const std::int64_t> numbers) {
  CAFETTO_ASSERT(team.sibling_index < numbers.size());
  Numberings& all = numberings();
  if (all.by_index.size() == most_numberings) fault("too many teams have been formed");
  const std::int64_t own = numbers[team.sibling_index];
  const std::int64_t held = low_bits(static_cast<std::uint64_t>(own));
  Numbering wanted{&team, {}, own - held, all.by_index.size()};
  wanted.offsets.reserve(numbers.size());
  for (const std::int64_t number : numbers)
    wanted.offsets.emplace_back(number - held, wanted.offsets.size());
  std::ranges::sort(wanted.offsets);
  const auto [numbering, is_new] = all.interned.insert(std::move(wanted));
  if (is_new) all.by_index.push_back(&*numbering);
  return pointer_to((value_tag << numbering_bits | numbering->index) << number_bits |
                    static_cast<std::uint64_t>(held));
}

bool is_team_handle(const void* value) {
  return numbering_index(value) < numberings().by_index.size();
}

Team& team_from_handle(const void* value) { return *numbering_of(value).team; }

std::int64_t team_number(const void* value) {
  return numbering_of(value).own_offset + low_bits(address_of(value));
}

int find_sibling(const void* value, std::int64_t number) {
  const std::vector<Numbering::Offset>& offsets = numbering_of(value).offsets;
  const std::int64_t offset = number - low_bits(address_of(value));
  const auto found = std::ranges::lower_bound(offsets, offset, {}, &Numbering::Offset::first);
  return found == offsets.end() || found->first != offset ? -1 : static_cast<int>(found->second);
}

}  // namespace cafetto::core
