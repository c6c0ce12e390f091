// The inner loops of the copy engine: one row of elements, with or without conversion.
#pragma once

#include <cstddef>

#include "core/data/section.hpp"

namespace cafetto::core {

// Elements along one dimension. The row's extent is passed separately.
struct Row {
  std::byte* base;
  std::ptrdiff_t stride;
  const std::ptrdiff_t* offsets;

  [[nodiscard]] std::byte* at(std::ptrdiff_t index) const {
    return base + (offsets != nullptr ? offsets[index] : index * stride);
  }
};

// The rows do not overlap, and need not be aligned.
using Kernel = void (*)(const Row& to, const Row& from, std::ptrdiff_t count,
                        const ElementType& to_type, const ElementType& from_type);

// Follows Fortran's intrinsic assignment. Faults if the types have no conversion.
Kernel kernel_for(const ElementType& to, const ElementType& from);

}  // namespace cafetto::core
