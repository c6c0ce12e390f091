// Source positions from the program's debug information.
#pragma once

#include <string>

namespace cafetto::os {

// "file:line" of the innermost Fortran frame on this thread's stack. Empty if the program was
// built without -g, or Cafetto without libbacktrace.
std::string fortran_source_line();

// The same for the call that returns to `address`.
std::string fortran_source_line(const void* address);

}  // namespace cafetto::os
