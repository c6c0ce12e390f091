// The descriptors of ISO_Fortran_binding.h, as far as all compilers lay them out alike.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/data/section.hpp"

namespace cafetto {

struct CDescriptor {
  struct Dim {
    std::ptrdiff_t lower_bound;
    std::ptrdiff_t extent;
    std::ptrdiff_t stride;  // in bytes
  };

  void* data;
  std::size_t element_bytes;
  int version;
  std::int8_t ndims;
  std::array<std::int8_t, 3> compilers_codes;

  [[nodiscard]] const Dim* dims() const { return reinterpret_cast<const Dim*>(this + 1); }

  // The elements are taken as bytes, unless a type is given.
  [[nodiscard]] core::Section section(core::Category category = core::Category::opaque,
                                      int kind = 0) const {
    if (ndims != 0 && dims()[ndims - 1].extent == -1)
      core::fault("the size of an assumed-size array is not known");
    return sized_section(category, kind);
  }

  // For an array that cannot have assumed size. An empty one may have any negative extent.
  [[nodiscard]] core::Section sized_section(core::Category category = core::Category::opaque,
                                            int kind = 0) const {
    core::Section result(data, {category, static_cast<std::uint8_t>(kind), element_bytes});
    for (int d = 0; d < ndims; ++d) result.add(dims()[d].extent, dims()[d].stride);
    return result;
  }
};
static_assert(sizeof(CDescriptor) == 24);

}  // namespace cafetto
