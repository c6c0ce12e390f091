// Sections of one shape at equal distances, as an outer loop makes of the rows of an inner one.
#pragma once

#include <algorithm>

#include "core/data/section.hpp"

namespace cafetto::diagnostics {

class Progression {
 public:
  static constexpr int most_dims = 3;

  Progression() = default;
  // It has at most `most_dims` dimensions, and no vector subscript.
  explicit Progression(const core::Section& first)
      : first_(address_of(first.base)), bytes_(first.type.bytes), ndims_(first.ndims) {
    std::ranges::copy(first, dims_.begin());
  }

  bool try_to_extend(const core::Section& next) {
    if (count_ == 1 && ndims_ == 0 && next.ndims == 0 &&
        address_of(next.base) == first_ + bytes_) {  // as the rows of a sparse matrix do
      bytes_ += next.type.bytes;
      return true;
    }
    if (next.type.bytes != bytes_ || next.ndims != ndims_) return false;
    for (const core::Dim* own = dims_.data(); const core::Dim& dim : next) {
      if (dim.extent != own->extent || dim.stride != own->stride) return false;
      ++own;
    }
    const auto distance = static_cast<std::ptrdiff_t>(address_of(next.base) - first_);
    if (count_ == 1) step_ = distance;
    if (distance != count_ * step_) return false;
    ++count_;
    return true;
  }

  [[nodiscard]] core::Section whole() const {
    core::Section section(pointer_to(first_), {.bytes = bytes_});
    section.ndims = ndims_;
    std::ranges::copy(dims_, section.dims.begin());
    if (step_ != 0) section.add(count_, step_);
    return section;
  }

 private:
  std::uintptr_t first_ = 0;
  std::ptrdiff_t step_ = 0;
  std::ptrdiff_t count_ = 1;
  std::size_t bytes_ = 0;
  int ndims_ = 0;
  std::array<core::Dim, most_dims> dims_{};
};

}  // namespace cafetto::diagnostics
