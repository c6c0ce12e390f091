#include "api/entry.hpp"

#include <algorithm>
#include <climits>

namespace cafetto {

int stat_value(core::Condition condition) {
  using enum core::Condition;
  switch (condition) {
    case locked: return 1;
    case locked_by_other: return 2;
    case unlocked: return 3;
    case no_memory: return 5014;
    case stopped_image: return 6000;
    case failed_image: return 6001;
    case unlocked_failed_image: return 6002;
    default: return 6100;
  }
}

int api::narrowed(Int number) {
  return static_cast<int>(std::clamp<Int>(number, INT_MIN, INT_MAX));
}

}  // namespace cafetto
