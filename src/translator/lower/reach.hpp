// Tells the checker when other images can reach more than coarrays; see
// diagnostics/check/reach.hpp.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// For ALLOCATE of a coarray of that type.
void note_components(Block& block, const Type& type);

// A saved coarray has no such statement, so each procedure that names one says it on entry.
void note_saved_components(Translation& file);

}  // namespace cafetto::translator
