// Starts the images of one machine, relays their output, and sees that all of them end.
#pragma once

#include "os/process.hpp"

namespace cafetto::node {

struct Launch {
  os::Command command;
  int image_count = 1;
};

// Returns the job's exit status. If a signal ends the job, this process dies by it too.
int supervise(const Launch& launch);

}  // namespace cafetto::node
