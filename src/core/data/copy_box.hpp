// A copy between two regular sections of one type and shape, such as a halo's faces, edges and
// corners. It needs far less preparation than the general copy, and is short to send.
#pragma once

#include <array>
#include <cstddef>

#include "core/data/section.hpp"

namespace cafetto::core {

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): unused axes stay unset, for speed
struct Box {
  struct Axis {
    std::ptrdiff_t extent;
    std::ptrdiff_t to_stride;
    std::ptrdiff_t from_stride;
  };

  std::size_t unit = 0;  // bytes that lie side by side in both sections
  std::size_t naxes = 0;
  std::array<Axis, 4> axes;

  // False, leaving nothing of use, if the sections differ in type or shape, are empty, or have
  // vector subscripts or too many dimensions.
  [[gnu::always_inline]] bool describe(const Section& to, const Section& from) {
    if (to.type != from.type) return false;
    unit = to.type.bytes;
    const Dim* source = from.begin();
    for (const Dim& target : to) {
      if (is_trivial(target)) continue;
      while (source != from.end() && is_trivial(*source)) ++source;
      if (source == from.end() || source->extent != target.extent || source->offsets != nullptr ||
          target.offsets != nullptr || !add({target.extent, target.stride, source->stride})) {
        return false;
      }
      ++source;
    }
    while (source != from.end() && is_trivial(*source)) ++source;
    return source == from.end() && unit != 0;
  }

  // Makes one side packed, in array element order. Returns its bytes.
  std::size_t pack_side(std::ptrdiff_t Axis::*stride) {
    auto bytes = static_cast<std::ptrdiff_t>(unit);
    for (std::size_t d = 0; d < naxes; ++d) {
      axes[d].*stride = bytes;
      bytes *= axes[d].extent;
    }
    return static_cast<std::size_t>(bytes);
  }

  // The two sides may overlap only if there are no axes. Defined in copy_kernels.cpp.
  void copy(std::byte* to, const std::byte* from) const;

  // Appends a dimension, once `unit` is an element's size. False if it is empty, or one too many.
  bool add(const Axis& axis) {
    const auto size = static_cast<std::ptrdiff_t>(unit);
    if (axis.extent == 0 || naxes == axes.size()) return false;
    if (naxes == 0 && axis.to_stride == size && axis.from_stride == size) {
      unit *= static_cast<std::size_t>(axis.extent);
    } else if (naxes != 0 && continues(axes[naxes - 1], axis)) {
      axes[naxes - 1].extent *= axis.extent;
    } else {
      axes[naxes++] = axis;
    }
    return true;
  }

 private:
  static bool is_trivial(const Dim& dim) { return dim.extent == 1 && dim.offsets == nullptr; }

  static bool continues(const Axis& inner, const Axis& outer) {
    return outer.to_stride == inner.to_stride * inner.extent &&
           outer.from_stride == inner.from_stride * inner.extent;
  }
};

}  // namespace cafetto::core
