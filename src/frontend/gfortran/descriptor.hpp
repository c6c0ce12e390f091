// Turns gfortran's descriptors and subscripts into the library's sections.
#pragma once

#include <vector>

#include "frontend/gfortran/abi.hpp"
#include "frontend/gfortran/adapter.hpp"

namespace cafetto::gfortran {

inline ElementType element_type(TypeCode type, int kind, std::size_t bytes) {
  const auto narrow_kind = static_cast<std::uint8_t>(kind);
  switch (type) {
    case TypeCode::integer: return {CAFETTO_INTEGER, narrow_kind, bytes};
    case TypeCode::logical: return {CAFETTO_LOGICAL, narrow_kind, bytes};
    case TypeCode::real: return {CAFETTO_REAL, narrow_kind, bytes};
    case TypeCode::complex: return {CAFETTO_COMPLEX, narrow_kind, bytes};
    case TypeCode::character: return {CAFETTO_CHARACTER, narrow_kind, bytes};
    default: return {CAFETTO_OPAQUE, 0, bytes};
  }
}

// What may have left a descriptor's span unset. It is packed then.
enum class Unset { by_intrinsic, by_broadcast };

// For a span that exceeds the element's size. Refuses if that cannot be known.
bool has_span(const Descriptor& array, std::size_t element_bytes, Unset how);

// Bytes between elements, which for a pointer to y(:)%i is the size of y's type.
inline std::ptrdiff_t element_spacing(const Descriptor& array, std::size_t element_bytes,
                                      Unset how = Unset::by_intrinsic) {
  const auto packed = static_cast<std::ptrdiff_t>(element_bytes);
  return array.span > packed && has_span(array, element_bytes, how) ? array.span : packed;
}

// Adds all of the descriptor's dimensions to `section`.
inline void add_dimensions(Section& section, const Descriptor& array) {
  if (array.ndims == 0) return;
  const std::ptrdiff_t spacing = element_spacing(array, array.element_bytes);
  for (int d = 0; d < array.ndims; ++d) {
    section.add(array.bounds()[d].extent(), array.bounds()[d].stride * spacing);
  }
}

inline Section section_of(const Descriptor& array, int kind) {
  Section section(array.data, element_type(array.type, kind, array.element_bytes));
  add_dimensions(section, array);
  return section;
}

inline std::ptrdiff_t extent_of(const Triplet& triplet) {
  if (triplet.step == 0) fault("a subscript has a stride of zero");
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
void describe_packed(Descriptor& array, void* data, const Section& shape,
                     const std::ptrdiff_t* lower_bounds);

}  // namespace cafetto::gfortran
