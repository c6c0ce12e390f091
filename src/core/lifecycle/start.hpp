// The start of an image.
#pragma once

#include "core/job/job.hpp"

namespace cafetto::core {

// Static coarrays are registered before the main program, so whoever comes first starts the image.
// If no launcher has started this process, it becomes one, and does not return.
void start();
inline void ensure_started() {
  if (!job.started) [[unlikely]] {
    start();
  }
}

}  // namespace cafetto::core
