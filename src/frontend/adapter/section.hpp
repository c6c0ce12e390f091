// Builds the library's sections, and assigns them.
#pragma once

#include <cstddef>

#include "frontend/adapter/steps.hpp"
#include "support/assert.hpp"

namespace cafetto::frontend {

using ElementType = decltype(cafetto_section::type);

constexpr ElementType untyped(std::size_t bytes) { return {CAFETTO_OPAQUE, 0, bytes}; }

struct Section : cafetto_section {
  // A scalar, until dimensions are added. Unused ones stay unset, for speed.
  Section(const void* first, ElementType element) {
    base = const_cast<void*>(first);
    type = element;
    ndims = 0;
  }

  void add(std::ptrdiff_t extent, std::ptrdiff_t stride, const std::ptrdiff_t* offsets = nullptr) {
    CAFETTO_ASSERT(ndims < CAFETTO_MAX_DIMS && extent >= 0);
    dims[ndims++] = {extent, stride, offsets};
  }

  void advance(std::ptrdiff_t bytes) {
    base = pointer_to(address_of(base) + static_cast<std::uintptr_t>(bytes));
  }

  [[nodiscard]] const cafetto_dim* begin() const { return dims; }
  [[nodiscard]] const cafetto_dim* end() const { return dims + ndims; }

  [[nodiscard]] std::size_t count() const {
    std::ptrdiff_t elements = 1;
    for (const cafetto_dim& dim : *this) elements *= dim.extent;
    return static_cast<std::size_t>(elements);
  }
  [[nodiscard]] std::size_t bytes() const { return count() * type.bytes; }

  // The same type and shape, packed.
  [[nodiscard]] Section packed_at(const void* address) const {
    Section packed(address, type);
    for (auto stride = static_cast<std::ptrdiff_t>(type.bytes); const cafetto_dim& dim : *this) {
      packed.add(dim.extent, stride);
      stride *= dim.extent;
    }
    return packed;
  }
};

// Within this image's reach, and unobserved.
inline void assign(const Section& to, const Section& from) {
  check(cafetto_assign(CAFETTO_LOCAL, &to, CAFETTO_LOCAL, &from));
}

inline void check_bounds(const Section& section, AddressRange coarray) {
  check(cafetto_check_bounds(&section, coarray.start, coarray.size));
}

inline void check_bounds(AddressRange bytes, AddressRange coarray) {
  if (!coarray.covers(bytes)) [[unlikely]] {
    check_bounds({pointer_to(bytes.start), untyped(bytes.size)}, coarray);
  }
}

enum class Use : bool { read, write };

inline void observe(int rank, Use use, const Section& section) {
  cafetto_observe(rank, use == Use::write, section.bytes(), &section);
}

}  // namespace cafetto::frontend
