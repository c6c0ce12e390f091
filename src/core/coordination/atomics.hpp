// The atomic subroutines. All are sequentially consistent.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/data/coarray.hpp"

namespace cafetto::core {

enum class AtomicOp : std::uint8_t {
  load,
  exchange,
  compare_exchange,
  add,
  bit_and,
  bit_or,
  bit_xor
};

struct AtomicAction {
  AtomicOp op;
  std::uint8_t bytes;  // 4 or 8
  std::int64_t value = 0;
  std::int64_t expected = 0;
  bool reveals_value = true;  // to the program, which may then order its segments by it
};

// These return what the variable held before, if they are to reveal it. The first is only for a job
// on one node with no observer, and a variable in its shared memory.
std::int64_t apply_atomic(std::byte* address, const AtomicAction& action);
std::int64_t apply_atomic(const Coarray& coarray, std::size_t offset, int rank,
                          const AtomicAction& action);

}  // namespace cafetto::core
