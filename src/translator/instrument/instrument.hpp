// `caf --check`: has a file without coarrays, or a translation, tell the checker of its own loads
// and stores. A loop does so once, before it runs, for each variable whose subscripts are affine.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// Fills file.edits. `coarrays` has the names that were those of coarrays before the translation.
void instrument(Translation& file, const Names& coarrays);

}  // namespace cafetto::translator
