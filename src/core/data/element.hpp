// The type of an array's elements.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/job/error.hpp"
#include "support/kinds.hpp"

namespace cafetto::core {

enum class Category : std::uint8_t { integer, logical, real, complex, character, opaque };

struct ElementType {
  Category category = Category::opaque;
  // Bytes of an integer, a logical, a character or one real part; 10 for x87 reals; 0 if opaque.
  std::uint8_t kind = 0;
  std::size_t bytes = 0;

  bool operator==(const ElementType&) const = default;
};

inline std::string name_of(const ElementType& type) {
  return type_name(static_cast<std::size_t>(type.category), type.bytes);
}

using cafetto::Int128;

template <class Part>
struct Complex {
  Part real;
  Part imaginary;
};

}  // namespace cafetto::core
