// Small blocks: slabs of equal slots, behind a cache for each thread.
#pragma once

#include <cstddef>
#include <cstdint>

#include "node/arena.hpp"

namespace cafetto::node::slabs {

constexpr std::size_t largest_block = 16 * kib - sizeof(std::uint64_t);

// Each block is aligned to 16 bytes and preceded by a word. Its low half belongs to the slabs,
// and its high half to the caller.
constexpr unsigned caller_bits_shift = 32;

void start(Arena& arena);

void* allocate(std::size_t size);  // null if the arena is full
void release(void* block);
std::size_t capacity(const void* block);

}  // namespace cafetto::node::slabs
