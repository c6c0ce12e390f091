#include "api/entry.hpp"

#include <algorithm>
#include <climits>

namespace cafetto {

int stat_value(core::Condition condition) {
  using enum core::Condition;
  switch (condition) {
    case locked: return CAFETTO_STAT_LOCKED;
    case locked_by_other: return CAFETTO_STAT_LOCKED_OTHER_IMAGE;
    case unlocked: return CAFETTO_STAT_UNLOCKED;
    case no_memory: return CAFETTO_STAT_NO_MEMORY;
    case stopped_image: return CAFETTO_STAT_STOPPED_IMAGE;
    case failed_image: return CAFETTO_STAT_FAILED_IMAGE;
    case unlocked_failed_image: return CAFETTO_STAT_UNLOCKED_FAILED_IMAGE;
    default: return CAFETTO_STAT_OTHER;
  }
}

int api::narrowed(Int number) {
  return static_cast<int>(std::clamp<Int>(number, INT_MIN, INT_MAX));
}

}  // namespace cafetto
