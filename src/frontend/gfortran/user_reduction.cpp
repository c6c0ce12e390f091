#include "frontend/gfortran/user_reduction.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "frontend/gfortran/refusal.hpp"
#include "support/wire.hpp"

namespace cafetto::gfortran {
namespace {

using core::Category;
using core::Reduction;

const UserOperation& operation_of(const Reduction& self) {
  return *static_cast<const UserOperation*>(self.context);
}

template <class Result, class... Arguments>
Result call(const Reduction& self, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(operation_of(self).function)(arguments...);
}

using CombineOne = void (*)(const Reduction&, std::byte* result, const std::byte*,
                            const std::byte*);

// The result goes through a temporary, since a function may assume that it overlaps nothing.
template <CombineOne combine_one>
void for_each_element(const Reduction& self, std::byte* result, const std::byte* left,
                      const std::byte* right, std::size_t count) {
  const std::size_t size = self.type.bytes;
  const Buffer temporary(size);
  for (std::size_t at = 0; at < count * size; at += size) {
    combine_one(self, temporary.data(), left + at, right + at);
    std::memcpy(result + at, temporary.data(), size);
  }
}

template <class T>
void combine_numbers(const Reduction& self, std::byte* result, const std::byte* left,
                     const std::byte* right, std::size_t count) {
  auto* out = reinterpret_cast<T*>(result);
  const auto* a = reinterpret_cast<const T*>(left);
  const auto* b = reinterpret_cast<const T*>(right);
  const bool by_value = operation_of(self).by_value;
  for (std::size_t i = 0; i < count; ++i) {
    out[i] = by_value ? call<T>(self, a[i], b[i]) : call<T>(self, a + i, b + i);
  }
}

// Complex results come back differently from structures of two reals.
Reduction::Combine complex_combiner(int kind) {
#if LDBL_MANT_DIG == 64
  // NOLINTNEXTLINE(modernize-use-using): an alias cannot take the mode
  __extension__ typedef _Complex float __attribute__((mode(TC))) ComplexQuad;
  if (kind == 16) return combine_numbers<ComplexQuad>;
#endif
  if (kind == 4) return __extension__ combine_numbers<_Complex float>;
  if (kind == 8) return __extension__ combine_numbers<_Complex double>;
  return __extension__ combine_numbers<_Complex long double>;
}

template <std::size_t size>
struct alignas(8) Block {
  std::array<std::byte, size> bytes;
};

template <std::size_t size>
Block<size> block_of(const std::byte* value, std::size_t bytes) {
  Block<size> block{};
  std::memcpy(block.bytes.data(), value, bytes);
  return block;
}

constexpr std::size_t largest_in_registers = 16;
constexpr std::size_t largest_on_stack = 4 * kib;

// Two values as x86-64 lays them on the stack, wherever in the argument list this stands.
Block<2 * largest_on_stack> stacked(const std::byte* left, const std::byte* right,
                                    std::size_t size) {
  Block<2 * largest_on_stack> stack;
  std::memcpy(stack.bytes.data(), left, size);
  std::memcpy(stack.bytes.data() + round_up(size, 8), right, size);
  return stack;
}

#if defined(__x86_64__)
constexpr bool large_values_are_stacked = true;
#else
constexpr bool large_values_are_stacked = false;  // they are passed by address
#endif

void combine_strings(const Reduction& self, std::byte* result, const std::byte* left,
                     const std::byte* right) {
  const std::size_t size = self.type.bytes;
  const std::size_t length = size / self.type.kind;
  const bool by_value = operation_of(self).by_value;
  if (by_value && size <= 8) {
    call<void>(self, result, length, block_of<8>(left, size), block_of<8>(right, size), length,
               length);
  } else if (by_value && size <= largest_in_registers) {
    call<void>(self, result, length, block_of<16>(left, size), block_of<16>(right, size), length,
               length);
  } else if (by_value && large_values_are_stacked) {
    call<void>(self, result, length, stacked(left, right, size), length, length);
  } else {
    call<void>(self, result, length, left, right, length, length);
  }
}

// The result comes back in memory. On x86-64 its address is simply a first argument.
void combine_large_structures(const Reduction& self, std::byte* result, const std::byte* left,
                              const std::byte* right) {
  if (!large_values_are_stacked) {
    std::memcpy(result, call<Block<largest_on_stack>>(self, left, right).bytes.data(),
                self.type.bytes);
  } else if (operation_of(self).by_value) {
    call<void>(self, result, stacked(left, right, self.type.bytes));
  } else {
    call<void>(self, result, left, right);
  }
}

Reduction::Combine structure_combiner(std::size_t size) {
  // Elsewhere up to four reals of any kind may come back in registers.
  const std::size_t smallest_in_memory = large_values_are_stacked ? largest_in_registers + 1 : 65;
  if (size >= smallest_in_memory) return for_each_element<combine_large_structures>;
  refuse("gfortran does not tell in which registers a derived type of ", size,
         " bytes is returned");
}

Reduction::Combine combiner(const core::ElementType& type) {
  const auto for_numbers = []<class T>(T) -> Reduction::Combine { return combine_numbers<T>; };
  switch (type.category) {
    case Category::integer:
    case Category::logical: return core::with_integer_kind(type.kind, for_numbers);
    case Category::real: return core::with_real_kind(type.kind, for_numbers);
    case Category::complex: return complex_combiner(type.kind);
    case Category::character: return for_each_element<combine_strings>;
    default: return structure_combiner(type.bytes);
  }
}

}  // namespace

Reduction user_reduction(const UserOperation& operation, const core::ElementType& type) {
  const bool needs_block =
      large_values_are_stacked ? operation.by_value : type.category == Category::opaque;
  if (needs_block && type.bytes > largest_on_stack) {
    refuse("the operation's arguments may have at most ", largest_on_stack, " bytes");
  }
  return {combiner(type), type, &operation};
}

}  // namespace cafetto::gfortran
