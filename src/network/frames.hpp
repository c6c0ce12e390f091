// A message as it lies in a ring of another image's memory, and how its arrival shows.
//
// A frame begins with a stamp that is particular to its position. If the library writes that last,
// nothing more is needed. Where that costs a second transfer or a round trip, the frame is *sealed*
// instead: it ends in a 64-bit checksum, and has arrived when that matches.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/arithmetic.hpp"

namespace cafetto::network {

// Bytes that have gone through a ring since the start.
using Position = std::uint64_t;

struct alignas(16) FrameHeader {
  std::uint64_t stamp;
  Position freed;  // in the ring that carries messages the other way
  std::uint64_t payload_bytes;
  std::int64_t sender;
};

constexpr std::size_t frame_overhead = sizeof(FrameHeader) + 2 * sizeof(std::uint64_t);

constexpr std::size_t frame_size(std::size_t payload_bytes) {
  return round_up(payload_bytes + frame_overhead, 64);
}

// Different for all positions, and unlike the data of earlier frames. Sealing inverts it.
constexpr std::uint64_t stamp_of(Position position) {
  return position * 0x9E3779B97F4A7C15 ^ 0x452821E638D01376;
}

// For a frame whose header and payload are in place.
void seal_frame(std::byte* frame);

// Whether all of the frame that starts at `position` is there. Reads at most `limit` bytes, which a
// transfer may be changing meanwhile.
bool has_arrived(const std::byte* frame, Position position, std::size_t limit);

}  // namespace cafetto::network
