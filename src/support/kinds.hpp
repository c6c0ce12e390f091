// Fortran's intrinsic types in C++.
#pragma once

#include <array>
#include <cfloat>
#include <cstdint>
#include <stdexcept>

#include "support/text.hpp"

namespace cafetto {

// "8-byte real". Categories have the numbers of api/cafetto.h.
inline std::string type_name(std::size_t category, std::size_t bytes) {
  constexpr std::array names{"integer", "logical", "real", "complex", "character", "derived type"};
  return text(bytes, "-byte ", names[category]);
}

__extension__ using Int128 = __int128;
#if LDBL_MANT_DIG == 113
using Quad = long double;
#else
__extension__ using Quad = __float128;
#endif

// These call visit(T{}) with the C++ type of a Fortran kind.

template <class Visit>
auto with_integer_kind(int kind, Visit visit) {
  switch (kind) {
    case 1: return visit(std::int8_t{});
    case 2: return visit(std::int16_t{});
    case 4: return visit(std::int32_t{});
    case 8: return visit(std::int64_t{});
    case 16: return visit(Int128{});
    default: throw std::invalid_argument(text("there is no integer or logical kind ", kind));
  }
}

template <class Visit>
auto with_real_kind(int kind, Visit visit) {
  switch (kind) {
    case 4: return visit(0.0F);
    case 8: return visit(0.0);
    case 10: return visit(0.0L);
    case 16: return visit(Quad{});
    default: throw std::invalid_argument(text("real kind ", kind, " is not supported"));
  }
}

}  // namespace cafetto
