#include "core/copy_kernels.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace cafetto::core {
namespace {

template <class T>
T load(const std::byte* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
void store(std::byte* address, T value) {
  std::memcpy(address, &value, sizeof value);
}

// With `fixed_size` 0, the size is the type's.
template <std::size_t fixed_size>
void move(const Row& to, const Row& from, std::ptrdiff_t count, const ElementType& type,
          const ElementType& /*from_type*/) {
  const std::size_t size = fixed_size != 0 ? fixed_size : type.bytes;
  if (to.offsets != nullptr || from.offsets != nullptr) {
    const Row target = to;  // copies, which the stores below cannot alias
    const Row source = from;
    for (std::ptrdiff_t i = 0; i < count; ++i) std::memcpy(target.at(i), source.at(i), size);
    return;
  }
  std::byte* target = to.base;
  const std::byte* source = from.base;
  const std::ptrdiff_t target_step = to.stride;
  const std::ptrdiff_t source_step = from.stride;
  if (target_step == source_step && target_step == static_cast<std::ptrdiff_t>(size)) {
    std::memcpy(target, source, static_cast<std::size_t>(count) * size);
    return;
  }
  if constexpr (fixed_size == 4 || fixed_size == 8) {
    // A packed source is read 16 bytes at a time.
    constexpr std::ptrdiff_t group = 16 / fixed_size;
    std::array<std::byte, 16> held;
    for (; source_step == fixed_size && count >= group; count -= group, source += sizeof held) {
      std::memcpy(held.data(), source, sizeof held);
      for (std::size_t at = 0; at < sizeof held; at += size, target += target_step) {
        std::memcpy(target, held.data() + at, size);
      }
    }
  }
#pragma GCC unroll 4
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    std::memcpy(target + i * target_step, source + i * source_step, size);
  }
}

Kernel mover(std::size_t size) {
  switch (size) {
    case 1: return move<1>;
    case 2: return move<2>;
    case 4: return move<4>;
    case 8: return move<8>;
    case 12: return move<12>;
    case 16: return move<16>;
    case 24: return move<24>;
    case 32: return move<32>;
    case 40: return move<40>;
    case 64: return move<64>;
    default: return move<0>;
  }
}

template <class T>
constexpr bool is_complex = false;
template <class Part>
constexpr bool is_complex<Complex<Part>> = true;

template <class To, class From>
To converted(From value) {
  if constexpr (is_complex<To> && is_complex<From>) {
    using Part = decltype(To::real);
    return {static_cast<Part>(value.real), static_cast<Part>(value.imaginary)};
  } else if constexpr (is_complex<To>) {
    return {static_cast<decltype(To::real)>(value), 0};
  } else if constexpr (is_complex<From>) {
    return static_cast<To>(value.real);
  } else {
    return static_cast<To>(value);
  }
}

template <class To, class From>
void convert_numbers(const Row& to, const Row& from, std::ptrdiff_t count,
                     const ElementType& /*to_type*/, const ElementType& /*from_type*/) {
  for (std::ptrdiff_t i = 0; i < count; ++i) store(to.at(i), converted<To>(load<From>(from.at(i))));
}

template <class To, class From>
void convert_logicals(const Row& to, const Row& from, std::ptrdiff_t count,
                      const ElementType& /*to_type*/, const ElementType& /*from_type*/) {
  for (std::ptrdiff_t i = 0; i < count; ++i) store<To>(to.at(i), load<From>(from.at(i)) != 0);
}

// Truncates or pads with blanks. A character that the narrower kind lacks becomes '?'.
template <class To, class From>
void convert_strings(const Row& to, const Row& from, std::ptrdiff_t count,
                     const ElementType& to_type, const ElementType& from_type) {
  const std::size_t length = to_type.bytes / sizeof(To);
  const std::size_t kept = std::min(length, from_type.bytes / sizeof(From));
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    std::byte* target = to.at(i);
    const std::byte* source = from.at(i);
    for (std::size_t k = 0; k < kept; ++k) {
      const auto letter = load<From>(source + k * sizeof(From));
      const auto narrowed = static_cast<To>(letter);
      store<To>(target + k * sizeof(To), narrowed == letter ? narrowed : To{'?'});
    }
    for (std::size_t k = kept; k < length; ++k) store<To>(target + k * sizeof(To), ' ');
  }
}

template <class Visit>
Kernel with_number_type(const ElementType& type, Visit visit) {
  switch (type.category) {
    case Category::integer: return with_integer_kind(type.kind, visit);
    case Category::real: return with_real_kind(type.kind, visit);
    case Category::complex:
      return with_real_kind(type.kind, [&]<class Part>(Part) { return visit(Complex<Part>{}); });
    default: fault("the two sides have types that cannot be converted");
  }
}

template <class Visit>
Kernel with_character_kind(int kind, Visit visit) {
  return kind == 4 ? visit(std::uint32_t{}) : visit(std::uint8_t{});
}

bool is_integral(const ElementType& type) {
  return type.category == Category::integer || type.category == Category::logical;
}

}  // namespace

Kernel kernel_for(const ElementType& to, const ElementType& from) {
  if (to == from) return mover(to.bytes);
  if (to.category == Category::character && from.category == Category::character) {
    return with_character_kind(to.kind, [&]<class To>(To) {
      return with_character_kind(
          from.kind, []<class From>(From) -> Kernel { return convert_strings<To, From>; });
    });
  }
  const bool has_logical = to.category == Category::logical || from.category == Category::logical;
  if (has_logical && is_integral(to) && is_integral(from)) {
    return with_integer_kind(to.kind, [&]<class To>(To) {
      return with_integer_kind(
          from.kind, []<class From>(From) -> Kernel { return convert_logicals<To, From>; });
    });
  }
  return with_number_type(to, [&]<class To>(To) {
    return with_number_type(from,
                            []<class From>(From) -> Kernel { return convert_numbers<To, From>; });
  });
}

}  // namespace cafetto::core
