// A nest that only copies elements to or from one image is an assignment of array sections.
#pragma once

#include "translator/optimize/nest.hpp"

namespace cafetto::translator {

// The subscripts that become triplets, and the loops that they count with. Empty unless the nest is
// such a copy, between variables that cannot overlap.
using Triplets = std::vector<std::pair<const Expr*, const Loop*>>;
Triplets as_copy(const Nest& nest);

}  // namespace cafetto::translator
