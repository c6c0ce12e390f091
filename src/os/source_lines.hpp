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

// The same file by its full path, if the compiler was given a relative one. It starts addr2line,
// since libbacktrace does not tell the compiler's folder. Empty if that fails.
std::string full_source_path(const void* address, const std::string& file);

}  // namespace cafetto::os
