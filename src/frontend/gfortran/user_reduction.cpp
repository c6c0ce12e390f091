#include "frontend/gfortran/user_reduction.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "frontend/gfortran/adapter.hpp"
#include "support/kinds.hpp"
#include "support/wire.hpp"

namespace cafetto::gfortran {
namespace {

template <class Result, class... Arguments>
Result call(const UserOperation& self, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(self.function)(arguments...);
}

using CombineOne = void (*)(const UserOperation&, std::byte* result, const std::byte*,
                            const std::byte*);

// The result goes through a temporary, since a function may assume that it overlaps nothing.
template <CombineOne combine_one>
void for_each_element(const void* context, void* result, const void* left, const void* right,
                      std::size_t count) {
  const auto& self = *static_cast<const UserOperation*>(context);
  const std::size_t size = self.type.bytes;
  const Buffer temporary(size);
  for (std::size_t at = 0; at < count * size; at += size) {
    combine_one(self, temporary.data(), static_cast<const std::byte*>(left) + at,
                static_cast<const std::byte*>(right) + at);
    std::memcpy(static_cast<std::byte*>(result) + at, temporary.data(), size);
  }
}

template <class T>
void combine_numbers(const void* context, void* result, const void* left, const void* right,
                     std::size_t count) {
  const auto& self = *static_cast<const UserOperation*>(context);
  auto* out = static_cast<T*>(result);
  const auto* a = static_cast<const T*>(left);
  const auto* b = static_cast<const T*>(right);
  const bool by_value = self.by_value;
  for (std::size_t i = 0; i < count; ++i) {
    out[i] = by_value ? call<T>(self, a[i], b[i]) : call<T>(self, a + i, b + i);
  }
}

// Complex results come back differently from structures of two reals.
cafetto_combiner* complex_combiner(int kind) {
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

void combine_strings(const UserOperation& self, std::byte* result, const std::byte* left,
                     const std::byte* right) {
  const std::size_t size = self.type.bytes;
  const std::size_t length = size / self.type.kind;
  const bool by_value = self.by_value;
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
void combine_large_structures(const UserOperation& self, std::byte* result, const std::byte* left,
                              const std::byte* right) {
  if (!large_values_are_stacked) {
    std::memcpy(result, call<Block<largest_on_stack>>(self, left, right).bytes.data(),
                self.type.bytes);
  } else if (self.by_value) {
    call<void>(self, result, stacked(left, right, self.type.bytes));
  } else {
    call<void>(self, result, left, right);
  }
}

cafetto_combiner* structure_combiner(std::size_t size) {
  // Elsewhere up to four reals of any kind may come back in registers.
  const std::size_t smallest_in_memory = large_values_are_stacked ? largest_in_registers + 1 : 65;
  if (size >= smallest_in_memory) return for_each_element<combine_large_structures>;
  refuse("gfortran does not tell in which registers a derived type of ", size,
         " bytes is returned");
}

cafetto_combiner* combiner(const ElementType& type) {
  const auto for_numbers = []<class T>(T) -> cafetto_combiner* { return combine_numbers<T>; };
  switch (type.category) {
    case CAFETTO_INTEGER:
    case CAFETTO_LOGICAL: return with_integer_kind(type.kind, for_numbers);
    case CAFETTO_REAL: return with_real_kind(type.kind, for_numbers);
    case CAFETTO_COMPLEX: return complex_combiner(type.kind);
    case CAFETTO_CHARACTER: return for_each_element<combine_strings>;
    default: return structure_combiner(type.bytes);
  }
}

}  // namespace

cafetto_combiner* combiner_for(const UserOperation& operation) {
  const ElementType& type = operation.type;
  const bool needs_block =
      large_values_are_stacked ? operation.by_value : type.category == CAFETTO_OPAQUE;
  if (needs_block && type.bytes > largest_on_stack) {
    refuse("the operation's arguments may have at most ", largest_on_stack, " bytes");
  }
  return combiner(type);
}

}  // namespace cafetto::gfortran
