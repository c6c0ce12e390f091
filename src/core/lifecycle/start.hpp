// The start of an image.
#pragma once

#include "core/job/job.hpp"
#include "network/placement.hpp"

namespace cafetto::core {

// Static coarrays are registered before the main program, so whoever comes first starts the image.
// If no launcher has started this process, it becomes one, and does not return.
void start();

// The part of that which needs no threads or signals, for an image that has joined its node.
void start_core(const network::Placement& placement);
inline void ensure_started() {
  if (!job.started) [[unlikely]] {
    start();
  }
}

}  // namespace cafetto::core
