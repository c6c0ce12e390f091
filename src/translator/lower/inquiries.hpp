// The intrinsic functions about images, teams and cobounds.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// Returns the expression that replaces the reference.
std::string lower_inquiry(Lowering& lowering, const Reference& call);

}  // namespace cafetto::translator
