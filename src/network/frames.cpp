#include "network/frames.hpp"

#include <array>
#include <atomic>

namespace cafetto::network {
namespace {

using Word = std::uint64_t;

struct Trailer {
  Position end;  // spares the receiver checksums while most of a frame is still missing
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

void write_frame(std::byte* frame, const FrameHeader& header, Bytes payload) {
  std::memset(frame + frame_size(payload.size()) - 64, 0, 64);  // no trailer of an earlier frame
  std::memcpy(frame, &header, sizeof header);
  if (!payload.empty()) std::memcpy(frame + sizeof header, payload.data(), payload.size());
}

void seal_frame(std::byte* frame) {
  const auto& header = *reinterpret_cast<const FrameHeader*>(frame);
  const std::size_t covered = frame_size(header.payload_bytes) - sizeof(Trailer);
  const Trailer trailer{header.end, checksum(frame, covered)};
  std::memcpy(frame + covered, &trailer, sizeof trailer);
}

bool has_sealed_frame(const std::byte* frame, Position position, std::size_t limit) {
  const Position end = load(frame);
  const std::size_t size = end - position;
  if (size == 0 || size > limit || size % 64 != 0) return false;
  const std::size_t covered = size - sizeof(Trailer);
  // A byte that matches here keeps its value, even if the transfer has yet to write it.
  return load(frame + covered) == end &&
         load(frame + covered + offsetof(Trailer, checksum)) == checksum(frame, covered);
}

}  // namespace cafetto::network
