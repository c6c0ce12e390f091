// The runtime for each route, and the check that a program's objects all took the same one.
#pragma once

#include <string>

#include "compiler.hpp"

namespace cafetto::tools {

// With these, the runtime sees the start and the ends of a translated program.
Arguments wrapping_flags();

// Both go before the user's libraries, so that our MPI_Init is found before MPI's.
Arguments translated_link_flags(const Compiler& compiler);
Arguments direct_link_flags(const Compiler& compiler);

// The name of the library for code that this gfortran compiled on the direct route.
std::string direct_library(int gfortran_major);

// The files with coarray code among those that a link command names, with or without -l.
struct CoarrayObjects {
  explicit CoarrayObjects(const Arguments& arguments);

  // Each throws if a file does not suit the route, and says what to do about it.
  void require_translated() const;
  void require_direct(const Compiler& compiler) const;

  Arguments translated;
  Arguments direct;
};

}  // namespace cafetto::tools
