// Source positions from the program's debug information.
#pragma once

#include <string>

namespace cafetto::os {

// "file:line" of the innermost Fortran frame on this thread's stack. Empty if the program was
// built without -g, or Cafetto without libbacktrace.
std::string fortran_source_line();

struct SourcePlace {
  std::string file;  // empty if unknown
  int line = 0;
  std::string function;
};

// Of the call that returns to `address`.
SourcePlace fortran_source_place(const void* address);
std::string fortran_source_line(const void* address);

}  // namespace cafetto::os
