// Actual arguments of dummy coarrays, which must never be copies.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// gfortran copies an argument such as `pairs(:)%id`, so this passes a pointer to it instead.
void pass_in_place(Lowering& lowering, const Expr& actual);

}  // namespace cafetto::translator
