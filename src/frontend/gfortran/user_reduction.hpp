// Calls CO_REDUCE's operation, whose signature depends on the type.
#pragma once

#include "frontend/gfortran/adapter.hpp"

namespace cafetto::gfortran {

struct UserOperation {
  void (*function)();
  bool by_value;
  ElementType type;
};

// Its context is the operation. Refuses if gfortran has not told enough to call that.
cafetto_combiner* combiner_for(const UserOperation& operation);

}  // namespace cafetto::gfortran
