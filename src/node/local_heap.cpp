#include "node/local_heap.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "node/mapping.hpp"
#include "node/node.hpp"
#include "node/slabs.hpp"
#include "os/error.hpp"
#include "support/assert.hpp"

namespace cafetto::node {
namespace {

// The word before a block holds a mark in its top 16 bits and the exact size below.
constexpr unsigned mark_shift = 48;
constexpr std::uint64_t small_mark = 0xCAF5;
constexpr std::uint64_t large_mark = 0xCAFB;
constexpr std::uint64_t below_mark = (std::uint64_t{1} << mark_shift) - 1;
constexpr std::uint64_t slab_bits = (std::uint64_t{1} << slabs::caller_bits_shift) - 1;

// A large block lies this far into its range, which starts with the capacity.
constexpr std::size_t large_offset = 64;

Arena* arena = nullptr;

// The heap's last quarter, which the program's arrays cannot fill.
Arena* reserve = nullptr;
constinit AddressRange reserve_region;

std::uint64_t& header(const void* block) {
  return pointer_to<std::uint64_t>(address_of(block))[-1];
}

std::size_t& large_capacity(const void* block) {
  return *pointer_to<std::size_t>(address_of(block) - large_offset);
}

void* label_small(void* block, std::size_t size) {
  header(block) =
      small_mark << mark_shift | size << slabs::caller_bits_shift | (header(block) & slab_bits);
  return block;
}

void* label_large(void* block, std::size_t size) {
  header(block) = large_mark << mark_shift | size;
  return block;
}

[[gnu::noinline]] void* allocate_large(std::size_t size, std::size_t capacity,
                                       Arena* from = arena) {
  if (capacity > below_mark) return nullptr;
  std::byte* range = from->allocate(capacity + large_offset, local_commit);
  if (range == nullptr) return nullptr;
  large_capacity(range + large_offset) = capacity;
  return label_large(range + large_offset, size);
}

[[noreturn]] void abort_on_bad_block() {
  os::print_notice("memory was freed twice, or never allocated, or overwritten from before it");
  std::abort();
}

}  // namespace

Arena& start_local_heap() {
  const AddressRange heap = here.heap_region(here.index);
  const std::size_t reserve_bytes = round_up(heap.size / 4, os::huge_page);
  reserve_region = {heap.end() - reserve_bytes, reserve_bytes};
  reserve = new Arena(reserve_region);
  arena = new Arena({heap.start, heap.size - reserve_bytes});
  slabs::start(*arena);
  return *arena;
}

void* allocate_local(std::size_t size) {
  if (size > slabs::largest_block) return allocate_large(size, size);
  void* block = slabs::allocate(size);
  return block == nullptr ? nullptr : label_small(block, size);
}

void* allocate_shared(std::size_t size) {
  void* block = allocate_local(size);
  if (block == nullptr) block = allocate_large(size, size, reserve);
  if (block != nullptr) return block;
  throw std::runtime_error(
      text("no shared memory is left for ", size, " bytes", limits_in_force()));
}

std::size_t modest_block_size() { return reserve_region.size / 8; }

void release_local(void* block) {
  CAFETTO_ASSERT(here.heap_region(here.index).contains(block));
  const std::uint64_t mark = header(block) >> mark_shift;
  header(block) &= slab_bits;
  if (mark == small_mark) return slabs::release(block);
  if (mark != large_mark) abort_on_bad_block();
  (reserve_region.contains(block) ? reserve : arena)
      ->release(static_cast<std::byte*>(block) - large_offset);
}

void* resize_local(void* block, std::size_t size) {
  const std::optional<std::size_t> old_size = block_size(block);
  if (!old_size) abort_on_bad_block();
  const bool small = header(block) >> mark_shift == small_mark;
  const std::size_t capacity = small ? slabs::capacity(block) : large_capacity(block);
  if (size <= capacity && size >= capacity / 2) {
    return small ? label_small(block, size) : label_large(block, size);
  }
  // Room to spare keeps the cost of a block that grows in small steps linear.
  const bool creeping = !small && size > capacity && size < capacity + capacity / 8;
  void* moved = creeping ? allocate_large(size, capacity + capacity / 8) : allocate_local(size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block, std::min(size, *old_size));
  release_local(block);
  return moved;
}

std::optional<std::size_t> block_size(const void* address) {
  const std::uintptr_t start = address_of(address);
  if (start % 16 != 0 || !here.heaps().contains(pointer_to(start - 1))) return std::nullopt;
  const std::uint64_t word = header(address);
  if (word >> mark_shift == small_mark) return (word & below_mark) >> slabs::caller_bits_shift;
  if (word >> mark_shift == large_mark) return word & below_mark;
  return std::nullopt;
}

}  // namespace cafetto::node
