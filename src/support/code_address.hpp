// Images load this library at different addresses, so a function travels as its offset within it.
// The offset is multiplied by an odd number, which differs for each kind of function. A code that
// is damaged, or of another kind, then lies outside the library in all but one of millions of
// cases.
#pragma once

#include <cstdint>

#include "support/assert.hpp"
#include "support/wire.hpp"

// The linker defines these: where this file begins in memory, and where its code ends.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start;
extern "C" [[gnu::visibility("hidden")]] const char __etext;

namespace cafetto {

constexpr unsigned function_code_bits = 44;

template <class Pointer, std::uint64_t factor>
class FunctionCodes {
 public:
  static std::uint64_t encode(Pointer function) {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(function) - start();
    CAFETTO_ASSERT(offset < size());
    return offset * factor & mask;
  }

  static Pointer decode(std::uint64_t code) {
    constexpr std::uint64_t reciprocal = inverse();
    const std::uint64_t offset = code * reciprocal & mask;
    require_in_message(offset != 0 && offset < size(), "it names no function that could take it");
    return reinterpret_cast<Pointer>(start() + offset);  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  static_assert(factor % 2 != 0);
  static constexpr std::uint64_t mask = (std::uint64_t{1} << function_code_bits) - 1;

  // Modulo 2 to the 64th. Each of Newton's steps doubles the bits that are right.
  static constexpr std::uint64_t inverse() {
    std::uint64_t guess = factor;
    while (guess * factor != 1) guess *= 2 - guess * factor;
    return guess;
  }

  static std::uintptr_t start() { return address_of(&__ehdr_start); }
  static std::size_t size() { return address_of(&__etext) - start(); }
};

}  // namespace cafetto
