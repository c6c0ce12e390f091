// Sets of bytes, as one bit for each byte of a page.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace cafetto::diagnostics {

constexpr std::size_t page_bytes = 4096;

using PageBits = std::array<std::uint64_t, page_bytes / 64>;

// `count` must not be 0.
[[gnu::always_inline]] inline void set_bits(std::uint64_t* words, std::size_t first,
                                            std::size_t count) {
  const std::size_t last = first + count - 1;
  const std::uint64_t from_first = ~std::uint64_t{0} << first % 64;
  const std::uint64_t to_last = ~std::uint64_t{0} >> (63 - last % 64);
  if (first / 64 == last / 64) [[likely]] {
    // Most are set already, and a store would hold up the next load.
    if ((from_first & to_last & ~words[first / 64]) != 0) words[first / 64] |= from_first & to_last;
    return;
  }
  words[first / 64] |= from_first;
  std::fill(words + first / 64 + 1, words + last / 64, ~std::uint64_t{0});
  words[last / 64] |= to_last;
}

}  // namespace cafetto::diagnostics
