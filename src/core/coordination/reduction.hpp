// The operations of CO_SUM, CO_MIN and CO_MAX, and the form that CO_REDUCE's must take.
#pragma once

#include <cstddef>

#include "core/data/element.hpp"

namespace cafetto::core {

struct Reduction {
  // Sets result[i] to left[i] combined with right[i]. `result` may be either of them.
  using Combine = void (*)(const Reduction& self, std::byte* result, const std::byte* left,
                           const std::byte* right, std::size_t count);
  Combine combine;
  ElementType type;
  const void* context = nullptr;

  void operator()(std::byte* result, const std::byte* left, const std::byte* right,
                  std::size_t count) const {
    combine(*this, result, left, right, count);
  }
};

enum class BuiltIn { sum, minimum, maximum };

// Faults if the type does not have that operation.
Reduction built_in_reduction(BuiltIn operation, const ElementType& type);

}  // namespace cafetto::core
