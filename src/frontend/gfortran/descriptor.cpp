#include "frontend/gfortran/descriptor.hpp"

#include "node/local_heap.hpp"

namespace cafetto::gfortran {

// gfortran leaves the span unset in arrays that library intrinsics allocate and in the
// descriptors that it makes for CO_BROADCAST, where the offset is unset too. The span is taken as
// passed unless the offset, or a block that has room only for packed elements, disproves it.
bool span_is_credible(const Descriptor& array, std::size_t element_bytes) {
  constexpr std::ptrdiff_t largest_type = std::ptrdiff_t{1} << 31U;
  std::size_t count = 1;
  std::ptrdiff_t offset = 0;
  for (int d = 0; d < array.ndims; ++d) {
    count *= static_cast<std::size_t>(array.bounds()[d].extent());
    offset -= array.bounds()[d].lower * array.bounds()[d].stride;
  }
  return array.span < largest_type && array.offset == offset &&
         node::block_size(array.data) != count * element_bytes;
}

const std::ptrdiff_t* VectorOffsets::add(const void* values, std::size_t count, int kind,
                                         std::ptrdiff_t origin, std::ptrdiff_t stride) {
  std::vector<std::ptrdiff_t>& offsets = vectors_.emplace_back(count);
  core::with_integer_kind(kind, [&]<class Index>(Index) {
    for (std::size_t i = 0; i < count; ++i) {
      offsets[i] =
          static_cast<std::ptrdiff_t>(static_cast<const Index*>(values)[i] - origin) * stride;
    }
  });
  return offsets.data();
}

void describe_packed(Descriptor& array, void* data, const core::Section& shape,
                     const std::ptrdiff_t* lower_bounds) {
  array.data = data;
  array.span = static_cast<std::ptrdiff_t>(array.element_bytes);
  array.offset = 0;
  std::ptrdiff_t stride = 1;
  Bounds* bounds = array.bounds();
  for (const core::Dim& dim : shape) {
    const std::ptrdiff_t lower = lower_bounds == nullptr ? 1 : *lower_bounds++;
    *bounds++ = {stride, lower, lower + dim.extent - 1};
    array.offset -= lower * stride;
    stride *= dim.extent;
  }
}

}  // namespace cafetto::gfortran
