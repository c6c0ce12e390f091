// Reads the module files of gfortran 12 to 16, after decompression.
#pragma once

#include "translator/resolve/symbols.hpp"

namespace cafetto::translator {

// Whether gfortran itself saw a coarray there.
bool has_gfortran_coarrays(std::string_view contents);

// Fills the scope with the symbols and facts. `file` is for messages.
void read_gfortran_module(std::string_view contents, const std::string& file, Scope& module);

}  // namespace cafetto::translator
