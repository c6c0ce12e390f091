// Turns gfortran's descriptors and subscripts into the core's sections.
#pragma once

#include <vector>

#include "core/data/section.hpp"
#include "frontend/gfortran/abi.hpp"

namespace cafetto::gfortran {

inline core::ElementType element_type(TypeCode type, int kind, std::size_t bytes) {
  using enum core::Category;
  const auto narrow_kind = static_cast<std::uint8_t>(kind);
  switch (type) {
    case TypeCode::integer: return {integer, narrow_kind, bytes};
    case TypeCode::logical: return {logical, narrow_kind, bytes};
    case TypeCode::real: return {real, narrow_kind, bytes};
    case TypeCode::complex: return {complex, narrow_kind, bytes};
    case TypeCode::character: return {character, narrow_kind, bytes};
    default: return {opaque, 0, bytes};
  }
}

bool span_is_credible(const Descriptor& array, std::size_t element_bytes);

// Bytes between elements, which for a pointer to y(:)%i is the size of y's type.
inline std::ptrdiff_t element_spacing(const Descriptor& array, std::size_t element_bytes) {
  const auto packed = static_cast<std::ptrdiff_t>(element_bytes);
  return array.span > packed && span_is_credible(array, element_bytes) ? array.span : packed;
}

// Adds all of the descriptor's dimensions to `section`.
inline void add_dimensions(core::Section& section, const Descriptor& array) {
  if (array.ndims == 0) return;
  const std::ptrdiff_t spacing = element_spacing(array, array.element_bytes);
  for (int d = 0; d < array.ndims; ++d) {
    section.add(array.bounds()[d].extent(), array.bounds()[d].stride * spacing);
  }
}

inline core::Section section_of(const Descriptor& array, int kind) {
  core::Section section(array.data, element_type(array.type, kind, array.element_bytes));
  add_dimensions(section, array);
  return section;
}

inline std::ptrdiff_t extent_of(const Triplet& triplet) {
  if (triplet.step == 0) core::fault("a subscript has a stride of zero");
  const std::ptrdiff_t extent = (triplet.last - triplet.first + triplet.step) / triplet.step;
  return extent < 0 ? 0 : extent;
}

// Owns the offsets that a section's vector subscripts point to.
class VectorOffsets {
 public:
  // Returns (value - origin) * stride for each value.
  const std::ptrdiff_t* add(const void* values, std::size_t count, int kind, std::ptrdiff_t origin,
                            std::ptrdiff_t stride);

 private:
  std::vector<std::vector<std::ptrdiff_t>> vectors_;
};

// Makes `array` describe packed elements at `data`, with the section's shape.
void describe_packed(Descriptor& array, void* data, const core::Section& shape,
                     const std::ptrdiff_t* lower_bounds);

}  // namespace cafetto::gfortran
