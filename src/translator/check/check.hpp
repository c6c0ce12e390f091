// The standard's rules on coarrays. The compiler cannot apply them, since it sees none.
#pragma once

#include "translator/resolve/program.hpp"

namespace cafetto::translator {

// Whether a statement that could not be parsed may have to do with coarrays.
bool looks_like_coarrays(const Statement& syntax);

// Adds what is wrong to the program's diagnostics. Only a program without any may be lowered.
void check(Program& program);

}  // namespace cafetto::translator
