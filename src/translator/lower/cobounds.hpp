// Where translated code finds a coarray's cobounds.
//
// Literal ones are repeated. Other explicit ones are kept in an array beside the coarray: a
// constant for a saved coarray, and a variable for a dummy argument. The runtime keeps those of an
// allocatable coarray, by its address.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// The designator of the coarray that a reference is part of, without subscripts or cosubscripts.
std::string coarray_designator(const EditedText& text, const Reference& reference);

// Lower(1), upper(1), ..., lower(corank), each an integer(8) expression.
Lines cobounds_of(Lowering& lowering, const Reference& reference);

// "[1_8, 2_8, 1_8], 2_8": the cobounds and the corank, as the runtime takes them.
std::string cobound_arguments(Lowering& lowering, const Reference& reference);

// "[integer(8) :: ...]" of the cobounds as they are declared, evaluated at `node`.
std::string declared_cobounds(Translation& file, const Node& node, const Symbol& coarray);

}  // namespace cafetto::translator
