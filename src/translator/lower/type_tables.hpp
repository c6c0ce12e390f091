// gfortran writes a table for each public type of a module, and for any type that is passed as
// CLASS(*). Some it gets wrong, so the translation must not ask for those where the program did
// not.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// As in `x%a(i)%b(j, k)%values`, where the inner array has the higher rank.
bool table_crashes_compiler(const Type& type, const Translation& file);

// Whether the type's values must be passed as the component of another type.
bool needs_holder(const Type& type, const Translation& file);

// A table is named after its type's scope, and reaches every user of the module. So a BLOCK with
// types needs a name that no other file has. The assembler refuses the one that gfortran makes up.
std::string new_block_name(Translation& file);
void name_block_with_types(Translation& file, const Scope& scope);

}  // namespace cafetto::translator
