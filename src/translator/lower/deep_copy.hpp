// The procedures through which the runtime copies and destroys values of types that it knows
// nothing of. They are external procedures at the end of the file, named after its first program
// unit.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// A statement that fills `description`, a cafetto_type, for the reference's type, of which
// `element` is a scalar.
std::string describe_for_copying(Lowering& lowering, const std::string& description,
                                 const Reference& reference, const std::string& element);

// The same for a whole variable of any rank that only needs to be destroyed.
std::string describe_for_destroying(Lowering& lowering, const std::string& description,
                                    const Reference& reference, const std::string& variable);

// gfortran's own copies of a recursive type share their deeper components with the original.
bool is_copied_wrongly(const Type& type, const Translation& file);

// Declares an elemental subroutine (to, from) that copies such a type, and returns its name.
std::string copy_procedure(Lowering& lowering, const Type& type);

}  // namespace cafetto::translator
