// Array sections, as every front end describes them to the core.
#pragma once

#include <array>
#include <cstddef>

#include "core/element.hpp"
#include "support/arithmetic.hpp"

namespace cafetto::core {

constexpr int max_dims = 15;

struct Dim {
  std::ptrdiff_t extent;
  std::ptrdiff_t stride;          // in bytes, of either sign
  const std::ptrdiff_t* offsets;  // a vector subscript, in bytes; if set, it replaces the stride

  [[nodiscard]] std::ptrdiff_t offset(std::ptrdiff_t index) const {
    return offsets != nullptr ? offsets[index] : index * stride;
  }
};

// An element lies at `base` plus each dimension's offset. The first dimension varies fastest.
struct Section {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): unused dimensions stay unset, for speed
  Section(void* base, ElementType type) : base(static_cast<std::byte*>(base)), type(type) {}

  static Section packed(const void* base, ElementType type, std::size_t count) {
    Section section(const_cast<void*>(base), type);
    section.add(static_cast<std::ptrdiff_t>(count), static_cast<std::ptrdiff_t>(type.bytes));
    return section;
  }

  void add(std::ptrdiff_t extent, std::ptrdiff_t stride, const std::ptrdiff_t* offsets = nullptr) {
    dims[static_cast<std::size_t>(ndims++)] = {extent < 0 ? 0 : extent, stride, offsets};
  }

  [[nodiscard]] const Dim* begin() const { return dims.data(); }
  [[nodiscard]] const Dim* end() const { return dims.data() + ndims; }

  [[nodiscard]] std::size_t count() const {
    std::size_t count = 1;
    for (const Dim& dim : *this) count *= static_cast<std::size_t>(dim.extent);
    return count;
  }
  [[nodiscard]] std::size_t bytes() const { return count() * type.bytes; }

  [[nodiscard]] bool is_packed() const {
    auto expected = static_cast<std::ptrdiff_t>(type.bytes);
    for (const Dim& dim : *this) {
      if (dim.offsets != nullptr || (dim.extent != 1 && dim.stride != expected)) return false;
      expected *= dim.extent;
    }
    return true;
  }

  // The same type and shape, packed.
  [[nodiscard]] Section packed_at(void* address) const;

  // From the lowest byte to the highest. The section must not be empty.
  [[nodiscard]] AddressRange span() const;

  std::byte* base;
  ElementType type;
  int ndims = 0;
  std::array<Dim, max_dims> dims;
};

}  // namespace cafetto::core
