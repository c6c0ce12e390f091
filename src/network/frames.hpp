// A message as it lies in a ring of another image's memory.
//
// One-sided libraries deliver a put's bytes in any order, and ordering a flag behind them takes a
// second transfer or a round trip. A *sealed* frame needs neither: it ends in a 64-bit checksum of
// itself and of its position, and has arrived when that matches.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/wire.hpp"

namespace cafetto::network {

// Bytes that have gone through a ring since the start.
using Position = std::uint64_t;

struct alignas(16) FrameHeader {
  Position end;
  Position freed;  // in the ring that carries messages the other way
  std::uint32_t payload_bytes;
  int sender;
};

constexpr std::size_t frame_overhead = sizeof(FrameHeader) + 2 * sizeof(std::uint64_t);

constexpr std::size_t frame_size(std::size_t payload_bytes) {
  return round_up(payload_bytes + frame_overhead, 64);
}

void write_frame(std::byte* frame, const FrameHeader& header, Bytes payload);
void seal_frame(std::byte* frame);

// Whether all of a sealed frame that starts at `position` is there. Reads at most `limit` bytes,
// which a transfer may be changing meanwhile.
bool has_sealed_frame(const std::byte* frame, Position position, std::size_t limit);

}  // namespace cafetto::network
