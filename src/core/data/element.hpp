// The type of an array's elements.
#pragma once

#include <array>
#include <cfloat>
#include <cstddef>
#include <cstdint>

#include "core/job/error.hpp"

namespace cafetto::core {

enum class Category : std::uint8_t { integer, logical, real, complex, character, opaque };

struct ElementType {
  Category category = Category::opaque;
  // Bytes of an integer, a logical, a character or one real part; 10 for x87 reals; 0 if opaque.
  std::uint8_t kind = 0;
  std::size_t bytes = 0;

  bool operator==(const ElementType&) const = default;
};

// "8-byte real"
inline std::string name_of(const ElementType& type) {
  constexpr std::array names{"integer", "logical", "real", "complex", "character", "derived type"};
  return text(type.bytes, "-byte ", names[static_cast<std::size_t>(type.category)]);
}

__extension__ using Int128 = __int128;
#if LDBL_MANT_DIG == 113
using Quad = long double;
#else
__extension__ using Quad = __float128;
#endif

template <class Part>
struct Complex {
  Part real;
  Part imaginary;
};

// These call visit(T{}) with the C++ type of a Fortran kind.

template <class Visit>
auto with_integer_kind(int kind, Visit visit) {
  switch (kind) {
    case 1: return visit(std::int8_t{});
    case 2: return visit(std::int16_t{});
    case 4: return visit(std::int32_t{});
    case 8: return visit(std::int64_t{});
    case 16: return visit(Int128{});
    default: fault("there is no integer or logical kind ", kind);
  }
}

template <class Visit>
auto with_real_kind(int kind, Visit visit) {
  switch (kind) {
    case 4: return visit(0.0F);
    case 8: return visit(0.0);
    case 10: return visit(0.0L);
    case 16: return visit(Quad{});
    default: fault("real kind ", kind, " is not supported");
  }
}

}  // namespace cafetto::core
