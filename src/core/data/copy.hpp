// The copy engine. Every transfer and every packing of a section goes through it.
#pragma once

#include <cstddef>
#include <cstring>

#include "core/data/section.hpp"
#include "support/bytes.hpp"

namespace cafetto::core {

using cafetto::move_bytes;

// Fortran's assignment: converts, spreads a scalar over an array, and allows overlap. The shapes
// may differ, but not the numbers of elements.
void assign(const Section& to, const Section& from);

// The same for sections that cannot overlap, such as those of different images.
void assign_apart(const Section& to, const Section& from);

// Copy elements `first` to `first + count - 1`, in array element order, to or from packed bytes
// that do not overlap the section.
void pack(void* packed, const Section& from, std::size_t first, std::size_t count);
void unpack(const Section& to, std::size_t first, std::size_t count, const void* packed);

// Faults unless `from` can be assigned to `to`.
void check_conformance(const Section& to, const Section& from);

}  // namespace cafetto::core
