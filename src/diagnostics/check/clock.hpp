// Vector clocks. An image numbers its segments from 1. Entry r of a segment's clock is the last
// segment of rank r that precedes it, or is it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "support/wire.hpp"

namespace cafetto::diagnostics {

using Clock = std::vector<std::int64_t>;
using ClockView = std::span<const std::int64_t>;

// An empty clock counts as zeros. Returns true if `clock` has changed.
inline bool join(Clock& clock, ClockView other) {
  if (clock.size() < other.size()) clock.resize(other.size());
  bool changed = false;
  for (std::size_t rank = 0; rank < other.size(); ++rank) {
    changed = changed || other[rank] > clock[rank];
    clock[rank] = std::max(clock[rank], other[rank]);
  }
  return changed;
}

inline void write_clock(Buffer& message, ClockView clock) {
  message.write(clock.size());
  message.write_bytes(clock.data(), clock.size_bytes());
}

inline ClockView read_clock(Reader& message) {
  return message.read_array<std::int64_t>(message.read<std::size_t>());
}

}  // namespace cafetto::diagnostics
