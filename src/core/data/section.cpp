#include "core/data/section.hpp"

#include <algorithm>

namespace cafetto::core {

std::byte* Section::element(std::size_t position) const {
  auto rest = static_cast<std::ptrdiff_t>(position);
  std::byte* address = base;
  for (const Dim& dim : *this) {
    address += dim.offset(rest % dim.extent);
    rest /= dim.extent;
  }
  return address;
}

Section Section::packed_at(void* address) const {
  Section result(address, type);
  auto stride = static_cast<std::ptrdiff_t>(type.bytes);
  for (const Dim& dim : *this) {
    result.add(dim.extent, stride);
    stride *= dim.extent;
  }
  return result;
}

std::pair<std::ptrdiff_t, std::ptrdiff_t> Dim::vector_range() const {
  const auto [low, high] = std::minmax_element(offsets, offsets + extent);
  return {*low, *high};
}

}  // namespace cafetto::core
