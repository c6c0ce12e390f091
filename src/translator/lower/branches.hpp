// A branch may skip the end of its statement's block, and the ends of scopes with local coarrays.
// What would have run there must run before it.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// Call when the statement's expressions have been rewritten.
void lower_branches(Lowering& lowering);

}  // namespace cafetto::translator
