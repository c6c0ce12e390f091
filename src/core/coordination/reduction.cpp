#include "core/coordination/reduction.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace cafetto::core {
namespace {

template <BuiltIn operation, class T>
T combined(T a, T b) {
  if constexpr (operation != BuiltIn::sum) {
    // As in MIN and MAX, a NaN loses to any number.
    const bool better = operation == BuiltIn::minimum ? b < a : b > a;
    return better || a != a ? b : a;  // NOLINT(misc-redundant-expression)
  } else if constexpr (std::is_integral_v<T>) {
    using Wrapping = std::make_unsigned_t<T>;
    return static_cast<T>(static_cast<Wrapping>(a) + static_cast<Wrapping>(b));
  } else {
    return a + b;
  }
}

// A complex number counts as two reals.
template <BuiltIn operation, class T>
void combine_numbers(const Reduction& self, std::byte* result, const std::byte* left,
                     const std::byte* right, std::size_t count) {
  const std::size_t numbers = count * (self.type.bytes / sizeof(T));
  auto* out = reinterpret_cast<T*>(result);
  const auto* a = reinterpret_cast<const T*>(left);
  const auto* b = reinterpret_cast<const T*>(right);
#pragma GCC ivdep
  for (std::size_t i = 0; i < numbers; ++i) out[i] = combined<operation>(a[i], b[i]);
}

template <BuiltIn operation, class Letter>
void combine_strings(const Reduction& self, std::byte* result, const std::byte* left,
                     const std::byte* right, std::size_t count) {
  const std::size_t length = self.type.bytes / sizeof(Letter);
  for (std::size_t i = 0; i < count; ++i) {
    const Letter* a = reinterpret_cast<const Letter*>(left) + i * length;
    const Letter* b = reinterpret_cast<const Letter*>(right) + i * length;
    const bool a_is_less = std::lexicographical_compare(a, a + length, b, b + length);
    std::memmove(result + i * self.type.bytes, a_is_less == (operation == BuiltIn::minimum) ? a : b,
                 self.type.bytes);
  }
}

template <BuiltIn operation>
Reduction::Combine combiner(const ElementType& type) {
  const auto for_numbers = []<class T>(T) -> Reduction::Combine {
    return combine_numbers<operation, T>;
  };
  constexpr bool is_sum = operation == BuiltIn::sum;
  if (type.category == Category::integer) return with_integer_kind(type.kind, for_numbers);
  if (type.category == Category::real || (is_sum && type.category == Category::complex)) {
    return with_real_kind(type.kind, for_numbers);
  }
  if (!is_sum && type.category == Category::character) {
    if (type.kind == 2) return combine_strings<operation, std::uint16_t>;
    return type.kind == 4 ? combine_strings<operation, std::uint32_t>
                          : combine_strings<operation, std::uint8_t>;
  }
  fault("the argument's type does not have this operation");
}

}  // namespace

Reduction built_in_reduction(BuiltIn operation, const ElementType& type) {
  switch (operation) {
    case BuiltIn::minimum: return {combiner<BuiltIn::minimum>(type), type};
    case BuiltIn::maximum: return {combiner<BuiltIn::maximum>(type), type};
    default: return {combiner<BuiltIn::sum>(type), type};
  }
}

}  // namespace cafetto::core
