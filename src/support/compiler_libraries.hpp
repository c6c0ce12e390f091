// What the lower layers need to know of compilers. frontend/hooks defines it.
#pragma once

#include <string_view>

namespace cafetto {

// Whether a shared library with that file name is a Fortran compiler's run-time library.
bool is_compiler_library(std::string_view name);

}  // namespace cafetto
