// Calls CO_REDUCE's operation, whose signature depends on the type.
#pragma once

#include "core/coordination/reduction.hpp"

namespace cafetto::gfortran {

struct UserOperation {
  void (*function)();
  bool by_value;
};

// The result refers to `operation`. Faults if gfortran has not told enough to call it.
core::Reduction user_reduction(const UserOperation& operation, const core::ElementType& type);

}  // namespace cafetto::gfortran
