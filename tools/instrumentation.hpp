// `caf --check`: has the program tell the checker of its ordinary loads and stores.
#pragma once

#include "installation.hpp"

namespace cafetto::tools {

// To follow the user's arguments.
Arguments instrumentation_flags(bool links);

// Runs the compiler with those flags, and returns its status.
int run_instrumenting(os::Command compiler);

}  // namespace cafetto::tools
