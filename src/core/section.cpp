#include "core/section.hpp"

#include <algorithm>

namespace cafetto::core {

Section Section::packed_at(void* address) const {
  Section result(address, type);
  auto stride = static_cast<std::ptrdiff_t>(type.bytes);
  for (const Dim& dim : *this) {
    result.add(dim.extent, stride);
    stride *= dim.extent;
  }
  return result;
}

AddressRange Section::span() const {
  std::ptrdiff_t lowest = 0;
  std::ptrdiff_t highest = 0;
  for (const Dim& dim : *this) {
    if (dim.offsets != nullptr) {
      const auto [low, high] = std::minmax_element(dim.offsets, dim.offsets + dim.extent);
      lowest += *low;
      highest += *high;
    } else {
      (dim.stride < 0 ? lowest : highest) += (dim.extent - 1) * dim.stride;
    }
  }
  return {address_of(base) + static_cast<std::uintptr_t>(lowest),
          static_cast<std::size_t>(highest - lowest) + type.bytes};
}

}  // namespace cafetto::core
