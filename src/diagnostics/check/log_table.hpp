// The part of a thread's access log that the thread can add to without a lock.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "diagnostics/check/page_bits.hpp"

namespace cafetto::diagnostics {

// A hash table with linear probing. Without the lock, only an entry's first slot is looked at.
struct LogTable {
  static constexpr unsigned index_bits = 16;

  struct Slot {
    // Four times the instruction's address, plus the core::Use. Another thread may clear it.
    std::atomic<std::uint64_t> origin;
    std::uint64_t page;  // for another image's memory, with its rank in the high bits
    std::uint64_t* bits;
  };

  static std::size_t first_index(std::uint64_t origin, std::uint64_t page) {
    return ((origin << 24U) + page) * 0x9E3779B97F4A7C15 >> (64 - index_bits);
  }

  std::array<Slot, std::size_t{1} << index_bits> slots;
};

}  // namespace cafetto::diagnostics
