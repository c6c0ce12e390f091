#include "core/data/copy.hpp"

#include <algorithm>
#include <cstring>

#include "core/data/copy_box.hpp"
#include "core/data/copy_kernels.hpp"
#include "support/assert.hpp"
#include "support/wire.hpp"

namespace cafetto::core {
namespace {

// Walks a section in element order, a row at a time.
class Cursor {
 public:
  // Joins dimensions that follow on from each other. A single element repeats `count` times.
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): seek() sets the indices in use
  Cursor(const Section& section, std::ptrdiff_t count) : shape_(section.base, section.type) {
    for (const Dim& dim : section) {
      if (dim.extent == 1) {
        shape_.base += dim.offset(0);
      } else if (shape_.ndims != 0 && continues(last(), dim)) {
        last().extent *= dim.extent;
      } else {
        shape_.add(dim.extent, dim.stride, dim.offsets);
      }
    }
    if (shape_.ndims == 0) shape_.add(count, 0);
  }

  [[nodiscard]] const ElementType& type() const { return shape_.type; }

  // How many elements at a time lie side by side.
  [[nodiscard]] std::ptrdiff_t packed_run() const {
    const Dim& inner = shape_.dims[0];
    const bool packed =
        inner.offsets == nullptr && inner.stride == static_cast<std::ptrdiff_t>(type().bytes);
    return packed ? inner.extent : 1;
  }

  // Treats every `group` neighbours as one element. `group` divides packed_run().
  void regroup(std::ptrdiff_t group) {
    shape_.type = {.bytes = type().bytes * static_cast<std::size_t>(group)};
    shape_.dims[0].extent /= group;
    shape_.dims[0].stride *= group;
    if (shape_.dims[0].extent == 1 && shape_.ndims > 1) {
      std::copy(shape_.begin() + 1, shape_.end(), shape_.dims.begin());
      --shape_.ndims;
    }
  }

  void seek(std::ptrdiff_t element) {
    row_ = shape_.base;
    for (std::size_t d = 0; d < ndims(); ++d) {
      const Dim& dim = shape_.dims[d];
      index_[d] = element == 0 ? 0 : element % dim.extent;
      if (element != 0) element /= dim.extent;
      if (d != 0) row_ += dim.offset(index_[d]);
    }
  }

  [[nodiscard]] std::ptrdiff_t left_in_row() const { return shape_.dims[0].extent - index_[0]; }

  [[nodiscard]] Row row() const {
    const Dim& inner = shape_.dims[0];
    if (inner.offsets != nullptr) return {row_, 0, inner.offsets + index_[0]};
    return {row_ + index_[0] * inner.stride, inner.stride, nullptr};
  }

  void advance(std::ptrdiff_t count) {
    index_[0] += count;
    if (left_in_row() != 0) return;
    index_[0] = 0;
    for (std::size_t d = 1; d < ndims(); ++d) {
      const Dim& dim = shape_.dims[d];
      const std::ptrdiff_t next = index_[d] + 1 == dim.extent ? 0 : index_[d] + 1;
      row_ += dim.offset(next) - dim.offset(index_[d]);
      index_[d] = next;
      if (next != 0) return;
    }
  }

 private:
  static bool continues(const Dim& inner, const Dim& outer) {
    return inner.offsets == nullptr && outer.offsets == nullptr &&
           outer.stride == inner.stride * inner.extent;
  }
  Dim& last() { return shape_.dims[ndims() - 1]; }
  [[nodiscard]] std::size_t ndims() const { return static_cast<std::size_t>(shape_.ndims); }

  Section shape_;
  std::byte* row_ = nullptr;
  std::array<std::ptrdiff_t, max_dims> index_;
};

// Rows shorter than this, such as those of a deep halo's first dimension, move as one element.
constexpr std::size_t short_row_bytes = 128;

void copy_elements(const Section& to, std::size_t to_first, const Section& from,
                   std::size_t from_first, std::size_t elements) {
  auto count = static_cast<std::ptrdiff_t>(elements);
  auto target_start = static_cast<std::ptrdiff_t>(to_first);
  auto source_start = static_cast<std::ptrdiff_t>(from_first);
  Cursor target(to, count);
  Cursor source(from, count);

  const std::ptrdiff_t group = std::min(target.packed_run(), source.packed_run());
  const auto divides = [group](std::ptrdiff_t number) { return number % group == 0; };
  if (group > 1 && static_cast<std::size_t>(group) * to.type.bytes <= short_row_bytes &&
      to.type == from.type &&
      std::ranges::all_of(
          std::array{target.packed_run(), source.packed_run(), target_start, source_start, count},
          divides)) {
    target.regroup(group);
    source.regroup(group);
    target_start /= group;
    source_start /= group;
    count /= group;
  }

  const Kernel kernel = kernel_for(target.type(), source.type());
  target.seek(target_start);
  source.seek(source_start);
  while (count > 0) {
    const std::ptrdiff_t run = std::min({count, target.left_in_row(), source.left_in_row()});
    kernel(target.row(), source.row(), run, target.type(), source.type());
    target.advance(run);
    source.advance(run);
    count -= run;
  }
}

bool may_overlap(const Section& a, const Section& b) {
  const AddressRange x = a.span();
  const AddressRange y = b.span();
  return x.start < y.end() && y.start < x.end();
}

}  // namespace

void check_conformance(const Section& to, const Section& from) {
  if (from.ndims != 0 && from.count() != to.count()) {
    fault("the two sides differ in size: ", from.count(), " elements are assigned to ", to.count());
  }
}

void assign(const Section& to, const Section& from) {
  check_conformance(to, from);
  const std::size_t count = to.count();
  if (count == 0 || to.type.bytes == 0) return;
  if (to.type == from.type && (from.ndims != 0 || count == 1) && to.is_packed() &&
      from.is_packed()) {
    move_bytes(to.base, from.base, count * to.type.bytes);
  } else if (may_overlap(to, from)) {
    const Buffer saved(from.bytes());
    pack(saved.data(), from, 0, from.count());
    copy_elements(to, 0, Section::packed(saved.data(), from.type, from.count()), 0, count);
  } else {
    assign_apart(to, from);
  }
}

void assign_apart(const Section& to, const Section& from) {
  if (Box box; box.describe(to, from)) return box.copy(to.base, from.base);
  check_conformance(to, from);
  if (to.bytes() != 0) copy_elements(to, 0, from, 0, to.count());
}

void pack(void* packed, const Section& from, std::size_t first, std::size_t count) {
  const std::size_t size = from.type.bytes;
  if (count == 0 || size == 0) return;
  CAFETTO_ASSERT(first + count <= from.count());
  if (from.is_packed()) {
    move_bytes(packed, from.base + first * size, count * size);
  } else {
    copy_elements(Section::packed(packed, from.type, count), 0, from, first, count);
  }
}

void unpack(const Section& to, std::size_t first, std::size_t count, const void* packed) {
  const std::size_t size = to.type.bytes;
  if (count == 0 || size == 0) return;
  CAFETTO_ASSERT(first + count <= to.count());
  if (to.is_packed()) {
    move_bytes(to.base + first * size, packed, count * size);
  } else {
    copy_elements(to, first, Section::packed(packed, to.type, count), 0, count);
  }
}

}  // namespace cafetto::core
