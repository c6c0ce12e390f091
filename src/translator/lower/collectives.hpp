// The collective subroutines, and RANDOM_INIT. Each adds the call's replacement to the block.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

void lower_collective(Lowering& lowering, const Reference& call);
void lower_random_init(Lowering& lowering, const Reference& call);

}  // namespace cafetto::translator
