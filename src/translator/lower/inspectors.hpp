// Puts an inspector before statements whose gets can start early; see optimize/inspection.hpp.
#pragma once

#include "translator/lower/translation.hpp"
#include "translator/optimize/inspection.hpp"

namespace cafetto::translator {

// Before the statements themselves are translated. Does nothing if it cannot be written.
void add_inspector(Translation& file, const Inspection& inspection);

}  // namespace cafetto::translator
