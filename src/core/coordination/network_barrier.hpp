// The barrier between the nodes of a team. For the initial team it counts marks
// (network/phases.hpp).
#pragma once

#include "core/coordination/team.hpp"

namespace cafetto::core {

// On each member of the initial team, before the barrier of its node, to which it shows the marks
// that it has written. Without `may_mark` it writes none.
void mark_puts(Team& team, bool may_mark);

// On each leader, after that. Returns whether any member has written a mark.
bool barrier_across_nodes(Team& team);

// For an operation that needs no marks.
void barrier_across_nodes(TeamLink& link);

}  // namespace cafetto::core
