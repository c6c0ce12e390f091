// Declarations whose bounds or lengths need statements to run first.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// If the statement is one, or names a variable of one, this moves it to a BLOCK around the scope's
// executable statements, and returns true.
bool move_late_declaration(Lowering& lowering);

}  // namespace cafetto::translator
