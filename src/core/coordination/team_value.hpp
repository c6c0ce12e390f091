// What a team variable holds.
//
// Programs copy these values freely, so nothing tells when one has gone, and whatever it refers to
// must last. Little does: the value itself holds the team's number, and a Team serves every FORM
// TEAM that divides the same parent in the same way, whatever the numbers.
#pragma once

#include <cstdint>
#include <span>

#include "core/coordination/team.hpp"

namespace cafetto::core {

// `numbers` are those of all teams that one statement formed, by their `sibling_index`.
TeamValue make_team_value(Team& team, std::span<const std::int64_t> numbers);

// False for every address.
bool is_team_handle(const void* value);

// These fault if FORM TEAM has not defined the value.
Team& team_from_handle(const void* value);
std::int64_t team_number(const void* value);

// The `sibling_index` of the team with that positive number that was formed with the value's, or
// -1.
int find_sibling(const void* value, std::int64_t number);

}  // namespace cafetto::core
