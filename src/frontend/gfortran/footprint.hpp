// The bytes that an accessor reads or writes. Its subscripts exist only as code, so this runs it on
// a decoy and looks at what comes of that.
#pragma once

#include <optional>
#include <vector>

#include "frontend/gfortran/access.hpp"

namespace cafetto::gfortran {

// `count` stretches of `bytes` bytes each.
struct Run {
  std::uintptr_t start;
  std::size_t bytes;
  std::ptrdiff_t count = 1;
  std::ptrdiff_t stride = 0;
};

using Footprint = std::vector<Run>;

// What the accessor is asked to do.
struct Errand {
  enum class Kind : std::uint8_t { get_scalar, get_array, put_scalar, put_array };
  Kind kind;
  bool is_string;
  std::size_t length;
  std::size_t bytes;     // of a scalar, or for a string that is got, of one character
  FullDescriptor array;  // of the result, or of the value, packed
};

// Nothing if it cannot be found out. Where the coarray may hold pointers, call this on its image.
std::optional<Footprint> footprint_of(const Access& access, const Errand& errand);

}  // namespace cafetto::gfortran
