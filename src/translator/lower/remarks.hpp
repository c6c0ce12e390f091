// Leaves what -fopt-info-coarray says of each loop in the program, for the profile's page.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// Call when all statements have been lowered.
void add_remarks(Translation& file, const Plans& plans);

}  // namespace cafetto::translator
