// Array sections, as every front end describes them to the core.
#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include "core/data/element.hpp"
#include "support/arithmetic.hpp"
#include "support/assert.hpp"

namespace cafetto::core {

constexpr int max_dims = 15;

struct Dim {
  std::ptrdiff_t extent;
  std::ptrdiff_t stride;          // in bytes, of either sign
  const std::ptrdiff_t* offsets;  // a vector subscript, in bytes; if set, it replaces the stride

  [[nodiscard]] std::ptrdiff_t offset(std::ptrdiff_t index) const {
    return offsets != nullptr ? offsets[index] : index * stride;
  }

  // The lowest and the highest. The extent must not be 0.
  [[nodiscard]] std::pair<std::ptrdiff_t, std::ptrdiff_t> offset_range() const {
    if (offsets != nullptr) [[unlikely]] {
      return vector_range();
    }
    const std::ptrdiff_t last = (extent - 1) * stride;
    return {last < 0 ? last : 0, last < 0 ? 0 : last};
  }
  [[nodiscard]] std::pair<std::ptrdiff_t, std::ptrdiff_t> vector_range() const;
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
    CAFETTO_ASSERT(ndims < max_dims);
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

  // By its position in array element order, from 0.
  [[nodiscard]] std::byte* element(std::size_t position) const;

  // The same type and shape, packed.
  [[nodiscard]] Section packed_at(void* address) const;

  // From the lowest byte to the highest. Empty if the section is.
  [[nodiscard]] AddressRange span() const {
    std::ptrdiff_t lowest = 0;
    std::ptrdiff_t highest = 0;
    for (const Dim& dim : *this) {
      if (dim.extent == 0) return {};
      const auto [low, high] = dim.offset_range();
      lowest += low;
      highest += high;
    }
    return {address_of(base) + static_cast<std::uintptr_t>(lowest),
            static_cast<std::size_t>(highest - lowest) + type.bytes};
  }

  std::byte* base;
  ElementType type;
  int ndims = 0;
  std::array<Dim, max_dims> dims;
};

}  // namespace cafetto::core
