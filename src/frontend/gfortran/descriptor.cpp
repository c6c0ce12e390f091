#include "frontend/gfortran/descriptor.hpp"

#include <span>

#include "os/modules.hpp"
#include "support/kinds.hpp"

namespace cafetto::gfortran {

// gfortran leaves the span unset in two kinds of descriptor, both with strides that pack the
// elements. One is that of an allocatable which was assigned an intrinsic's result, and whose data
// is a whole malloc block. The other it makes for each array component in CO_BROADCAST: that has
// one dimension from 1, an unset offset, and data anywhere. Each test here rules out one reading.
bool has_span(const Descriptor& array, std::size_t element_bytes, Unset how) {
  std::ptrdiff_t count = 1;
  std::ptrdiff_t offset = 0;
  for (const Bounds& bounds : std::span(array.bounds(), static_cast<std::size_t>(array.ndims))) {
    if (bounds.stride != count) return true;
    count *= bounds.extent();
    offset -= bounds.lower * bounds.stride;
  }
  if (count <= 1 || element_bytes == 0) return false;  // it does not matter
  const bool is_shared = shared_memory().contains(array.data);
  const std::size_t packed_bytes = static_cast<std::size_t>(count) * element_bytes;
  if (is_shared && cafetto_block_bytes(array.data) == packed_bytes) return false;  // no room
  if (how == Unset::by_broadcast && array.ndims == 1 && array.bounds()[0].lower == 1) {
    if (array.offset != offset) return false;
    refuse("gfortran describes an array component like a pointer to y(:)%i");
  }
  if (is_shared || os::is_static_or_stack(array.data)) return true;
  refuse(
      "outside shared memory, gfortran describes an intrinsic's result like a pointer to y(:)%i");
}

const std::ptrdiff_t* VectorOffsets::add(const void* values, std::size_t count, int kind,
                                         std::ptrdiff_t origin, std::ptrdiff_t stride) {
  std::vector<std::ptrdiff_t>& offsets = vectors_.emplace_back(count);
  with_integer_kind(kind, [&]<class Index>(Index) {
    for (std::size_t i = 0; i < count; ++i) {
      offsets[i] =
          static_cast<std::ptrdiff_t>(static_cast<const Index*>(values)[i] - origin) * stride;
    }
  });
  return offsets.data();
}

void describe_packed(Descriptor& array, void* data, const Section& shape,
                     const std::ptrdiff_t* lower_bounds) {
  array.data = data;
  array.span = static_cast<std::ptrdiff_t>(array.element_bytes);
  array.offset = 0;
  std::ptrdiff_t stride = 1;
  Bounds* bounds = array.bounds();
  for (const cafetto_dim& dim : shape) {
    const std::ptrdiff_t lower = lower_bounds == nullptr ? 1 : *lower_bounds++;
    *bounds++ = {stride, lower, lower + dim.extent - 1};
    array.offset -= lower * stride;
    stride *= dim.extent;
  }
}

}  // namespace cafetto::gfortran
