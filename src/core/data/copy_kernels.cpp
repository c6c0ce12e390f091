#include "core/data/copy_kernels.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "core/data/copy.hpp"
#include "core/data/copy_box.hpp"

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

// In these, a `fixed_size` other than 0 is the size of an element, known to the compiler.

template <std::size_t fixed_size>
[[gnu::always_inline]] inline void move_strided(std::byte* to, const std::byte* from, Box::Axis row,
                                                std::size_t bytes) {
  const std::size_t size = fixed_size != 0 ? fixed_size : bytes;
  if constexpr (fixed_size == 4 || fixed_size == 8) {
    // A packed source is read 16 bytes at a time.
    constexpr std::ptrdiff_t group = 16 / fixed_size;
    std::array<std::byte, 16> held;
    for (; row.from_stride == fixed_size && row.extent >= group; row.extent -= group) {
      std::memcpy(held.data(), from, sizeof held);
      from += sizeof held;
      for (std::size_t at = 0; at < sizeof held; at += size, to += row.to_stride) {
        std::memcpy(to, held.data() + at, size);
      }
    }
  }
#pragma GCC unroll 4
  for (std::ptrdiff_t i = 0; i < row.extent; ++i) {
    std::memcpy(to + i * row.to_stride, from + i * row.from_stride, size);
  }
}

template <std::size_t fixed_size>
void move(const Row& to, const Row& from, std::ptrdiff_t count, const ElementType& type,
          const ElementType& /*from_type*/) {
  const std::size_t size = fixed_size != 0 ? fixed_size : type.bytes;
  if (to.offsets != nullptr || from.offsets != nullptr) {
    const Row target = to;  // copies, which the stores below cannot alias
    const Row source = from;
    for (std::ptrdiff_t i = 0; i < count; ++i) std::memcpy(target.at(i), source.at(i), size);
  } else if (to.stride == from.stride && to.stride == static_cast<std::ptrdiff_t>(size)) {
    std::memcpy(to.base, from.base, static_cast<std::size_t>(count) * size);
  } else {
    move_strided<fixed_size>(to.base, from.base, {count, to.stride, from.stride}, size);
  }
}

// The box's first `naxes` axes, of which there is at least one.
template <std::size_t fixed_size>
void move_box(std::byte* to, const std::byte* from, const Box& box, std::size_t naxes) {
  if (naxes == 1) return move_strided<fixed_size>(to, from, box.axes[0], box.unit);
  const Box::Axis outer = box.axes[naxes - 1];
  for (std::ptrdiff_t i = 0; i < outer.extent; ++i) {
    move_box<fixed_size>(to + i * outer.to_stride, from + i * outer.from_stride, box, naxes - 1);
  }
}

template <class Visit>
auto with_fixed_size(std::size_t size, Visit visit) {
  switch (size) {
    case 1: return visit.template operator()<1>();
    case 2: return visit.template operator()<2>();
    case 4: return visit.template operator()<4>();
    case 8: return visit.template operator()<8>();
    case 12: return visit.template operator()<12>();
    case 16: return visit.template operator()<16>();
    case 24: return visit.template operator()<24>();
    case 32: return visit.template operator()<32>();
    case 40: return visit.template operator()<40>();
    case 64: return visit.template operator()<64>();
    default: return visit.template operator()<0>();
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

void Box::copy(std::byte* to, const std::byte* from) const {
  if (naxes == 0) return move_bytes(to, from, unit);
  with_fixed_size(unit, [&]<std::size_t size>() { move_box<size>(to, from, *this, naxes); });
}

Kernel kernel_for(const ElementType& to, const ElementType& from) {
  if (to == from) return with_fixed_size(to.bytes, []<std::size_t size>() { return &move<size>; });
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
