#include "api/statement.hpp"

namespace cafetto {

int stat_value(core::Condition condition) {
  using core::Condition;
  switch (condition) {
    case Condition::stopped_image: return 6000;
    case Condition::failed_image: return 6001;
    case Condition::locked: return 1;
    case Condition::locked_by_other: return 2;
    case Condition::unlocked: return 0;  // gfortran's STAT_UNLOCKED really is 0
    case Condition::unlocked_failed_image: return 6002;
    case Condition::no_memory: return 5014;  // as for an ordinary ALLOCATE
    default: return 6100;
  }
}

}  // namespace cafetto
