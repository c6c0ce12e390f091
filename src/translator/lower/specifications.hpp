// Turns coarrays into ordinary variables, and ISO_FORTRAN_ENV's coarray entities into ours.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// Renames the references to those entities. Comes before any other change to the text.
void rename_environment(const Node& node, const Statement& syntax, EditedText& text);

// Returns what replaces the statement, unless changing its text is enough.
std::optional<Lines> lower_specification(Lowering& lowering);

// Adds the attributes that saved coarrays need, and to a module its facts.
void complete_scope(Translation& file, Scope& scope);

}  // namespace cafetto::translator
