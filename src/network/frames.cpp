#include "network/frames.hpp"

#include <array>
#include <atomic>
#include <cstring>
#include <utility>

namespace cafetto::network {
namespace {

using Word = std::uint64_t;

struct Trailer {
  Word stamp;  // spares the receiver checksums while most of a frame is still missing
  Word checksum;
};

Word fold_product(Word left, Word right) {
  const auto product = static_cast<unsigned __int128>(left) * right;
  return static_cast<Word>(product) ^ static_cast<Word>(product >> 64);
}

// Four independent chains of multiplications keep up with the cache. `bytes` is a multiple of 16.
Word checksum(const std::byte* data, std::size_t bytes) {
  constexpr std::array<Word, 4> keys{0x243F6A8885A308D3, 0x13198A2E03707345, 0xA4093822299F31D1,
                                     0x082EFA98EC4E6C89};  // pi's digits, made odd
  std::array<Word, 4> chains{keys[1], keys[2], keys[3], keys[0]};
  const std::byte* const end = data + bytes;
  const auto absorb = [&](std::size_t chain) {
    std::array<Word, 2> words{};
    std::memcpy(words.data(), std::exchange(data, data + sizeof words), sizeof words);
    chains[chain] = fold_product(words[0] ^ keys[chain], words[1] ^ chains[chain]);
  };
  while (end - data >= 64) {
    absorb(0);
    absorb(1);
    absorb(2);
    absorb(3);
  }
  while (data != end) absorb(0);
  return fold_product(fold_product(chains[0], chains[1]) ^ keys[0],
                      fold_product(chains[2], chains[3]) ^ keys[1]);
}

Word load(const std::byte* address) {
  return std::atomic_ref(*reinterpret_cast<Word*>(const_cast<std::byte*>(address)))
      .load(std::memory_order_acquire);
}

}  // namespace

void seal_frame(std::byte* frame) {
  auto& header = *reinterpret_cast<FrameHeader*>(frame);
  header.stamp = ~header.stamp;
  const std::size_t covered = frame_size(header.payload_bytes) - sizeof(Trailer);
  const Trailer trailer{header.stamp, checksum(frame, covered)};
  std::memcpy(frame + covered, &trailer, sizeof trailer);
}

bool has_arrived(const std::byte* frame, Position position, std::size_t limit) {
  const Word stamp = load(frame);
  if (stamp != ~stamp_of(position)) return stamp == stamp_of(position);
  const Word payload_bytes = load(frame + offsetof(FrameHeader, payload_bytes));
  if (payload_bytes > limit - frame_overhead) return false;
  const std::size_t covered = frame_size(payload_bytes) - sizeof(Trailer);
  // A byte that matches here keeps its value, even if the transfer has yet to write it.
  return load(frame + covered) == stamp &&
         load(frame + covered + offsetof(Trailer, checksum)) == checksum(frame, covered);
}

}  // namespace cafetto::network
