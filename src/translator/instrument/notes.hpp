// Writes the calls that tell the checker of some uses of variables in one statement.
#pragma once

#include "translator/instrument/uses.hpp"
#include "translator/optimize/nest.hpp"
#include "translator/print/edits.hpp"

namespace cafetto::translator {

// With `loops`, outer ones first, the calls stand for all their iterations and go before them. The
// subscripts must then be affine in those loops, and the loops' bounds must not depend on them.
Lines notes_for(const Node& node, const Uses& uses, const std::vector<const Loop*>& loops = {});

}  // namespace cafetto::translator
