#include "support/compiler_libraries.hpp"

namespace cafetto {

// Flang's is linked into the program.
bool is_compiler_library(std::string_view name) { return name.starts_with("libgfortran"); }

}  // namespace cafetto
