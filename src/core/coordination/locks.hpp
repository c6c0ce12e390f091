// Locks and CRITICAL. `index` counts the elements of a coarray of locks from 0.
#pragma once

#include <cstddef>

#include "core/data/coarray.hpp"

namespace cafetto::core {

enum class LockResult {
  busy,
  acquired,
  acquired_from_failed_image,
};

LockResult acquire_lock(const Coarray& locks, std::size_t index, int rank, bool wait);
void release_lock(const Coarray& locks, std::size_t index, int rank);

// These exclude all threads of all images of the job, and outlast the failure of any image.
LockResult enter_critical(const Coarray& lock);
void leave_critical(const Coarray& lock);

}  // namespace cafetto::core
