#include "node/slabs.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <new>

#include "support/assert.hpp"

namespace cafetto::node::slabs {
namespace {

constexpr std::size_t word = sizeof(std::uint64_t);

// Slots grow in steps of 16 bytes up to 1 KiB, then in four steps per doubling.
constexpr std::size_t fine_classes = 64;
constexpr std::size_t class_count = fine_classes + 16;

constexpr std::size_t class_of(std::size_t size) {
  const std::size_t last_byte = size + word - 1;
  if (last_byte < kib) return last_byte / 16;
  const auto doubling = static_cast<std::size_t>(std::bit_width(last_byte / kib)) - 1;
  return fine_classes + 4 * doubling + (last_byte >> doubling) / (kib / 4) - 4;
}

constexpr std::size_t slot_size(std::size_t size_class) {
  if (size_class < fine_classes) return (size_class + 1) * 16;
  const std::size_t step = size_class - fine_classes;
  return (kib / 4) * (5 + step % 4) << (step / 4);
}

static_assert(class_of(largest_block) == class_count - 1);
static_assert(slot_size(class_count - 1) == largest_block + word);

constexpr std::size_t slab_size(std::size_t size_class) {
  return size_class < fine_classes ? 30 * kib : 128 * kib;
}

// How many blocks move between a thread and the slabs at once.
constexpr std::size_t batch_size(std::size_t size_class) {
  return std::clamp<std::size_t>(4 * kib / slot_size(size_class), 2, 64);
}

struct FreeBlock {
  FreeBlock* next;
};

struct alignas(16) Slab {
  std::size_t size_class = 0;
  std::size_t lent = 0;
  std::size_t unused_offset = 0;  // slots from here on have never been touched
  FreeBlock* free = nullptr;
  Slab* previous = nullptr;  // among its class's slabs with room
  Slab* next = nullptr;

  [[nodiscard]] bool has_room() const {
    return free != nullptr || unused_offset + slot_size(size_class) <= slab_size(size_class);
  }
};

constexpr std::size_t first_block_offset = sizeof(Slab) + 16;

// The slabs' half of a block's word: its offset in the slab, then its class.
constexpr unsigned class_shift = 24;

std::uint64_t word_before(const void* block) {
  return static_cast<const std::uint64_t*>(block)[-1];
}
std::size_t class_of_block(const void* block) { return word_before(block) >> class_shift & 0xFFU; }

Slab& slab_of(const void* block) {
  return *pointer_to<Slab>(address_of(block) - (word_before(block) & ((1U << class_shift) - 1)));
}

struct Bin {
  FreeBlock* blocks;
  std::size_t count;
};
using ThreadCache = std::array<Bin, class_count>;

Arena* source = nullptr;
constinit std::mutex slabs_mutex;
constinit std::array<Slab*, class_count> with_room{};
pthread_key_t cache_key;
[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadCache* thread_cache = nullptr;

void link(Slab& slab) {
  Slab*& first = with_room[slab.size_class];
  slab.previous = nullptr;
  slab.next = first;
  if (first != nullptr) first->previous = &slab;
  first = &slab;
}

void unlink(Slab& slab) {
  (slab.previous != nullptr ? slab.previous->next : with_room[slab.size_class]) = slab.next;
  if (slab.next != nullptr) slab.next->previous = slab.previous;
}

FreeBlock* take_from_slabs(std::size_t size_class) {
  if (with_room[size_class] == nullptr) {
    std::byte* memory = source->allocate(slab_size(size_class), Commit::lazily);
    if (memory == nullptr) return nullptr;
    link(*new (memory) Slab{.size_class = size_class, .unused_offset = first_block_offset});
  }
  Slab& slab = *with_room[size_class];
  CAFETTO_ASSERT(slab.has_room() && slab.size_class == size_class);
  FreeBlock* block = slab.free;
  if (block != nullptr) {
    slab.free = block->next;
  } else {
    block = pointer_to<FreeBlock>(address_of(&slab) + slab.unused_offset);
    reinterpret_cast<std::uint64_t*>(block)[-1] = slab.unused_offset | size_class << class_shift;
    slab.unused_offset += slot_size(size_class);
  }
  ++slab.lent;
  if (!slab.has_room()) unlink(slab);
  return block;
}

void return_to_slab(FreeBlock* block) {
  Slab& slab = slab_of(block);
  CAFETTO_ASSERT(slab.lent > 0 && slab.size_class == class_of_block(block));
  if (!slab.has_room()) link(slab);
  block->next = std::exchange(slab.free, block);
  const bool is_only_one = slab.previous == nullptr && slab.next == nullptr;
  if (--slab.lent == 0 && !is_only_one) {
    unlink(slab);
    source->release(&slab);
  }
}

[[gnu::noinline]] void refill(Bin& bin, std::size_t size_class) {
  const std::scoped_lock lock(slabs_mutex);
  // Appending keeps neighbours in address order, which is how programs then walk them.
  for (FreeBlock** end = &bin.blocks; bin.count < batch_size(size_class); ++bin.count) {
    *end = take_from_slabs(size_class);
    if (*end == nullptr) return;
    end = &(*end)->next;
    *end = nullptr;
  }
}

[[gnu::noinline]] void drain(Bin& bin, std::size_t keep) {
  const std::scoped_lock lock(slabs_mutex);
  for (; bin.count > keep; --bin.count) return_to_slab(std::exchange(bin.blocks, bin.blocks->next));
}

void retire_cache(void* cache) {
  for (Bin& bin : *static_cast<ThreadCache*>(cache)) drain(bin, 0);
  delete static_cast<ThreadCache*>(cache);
  thread_cache = nullptr;
}

[[gnu::noinline]] void create_cache() {
  thread_cache = new ThreadCache{};
  pthread_setspecific(cache_key, thread_cache);
}

Bin& own_bin(std::size_t size_class) {
  if (thread_cache == nullptr) create_cache();
  return (*thread_cache)[size_class];
}

}  // namespace

void start(Arena& arena) {
  source = &arena;
  pthread_key_create(&cache_key, retire_cache);
}

void* allocate(std::size_t size) {
  CAFETTO_ASSERT(size <= largest_block);
  const std::size_t size_class = class_of(size);
  Bin& bin = own_bin(size_class);
  if (bin.count == 0) refill(bin, size_class);
  if (bin.count == 0) return nullptr;
  --bin.count;
  return std::exchange(bin.blocks, bin.blocks->next);
}

void release(void* block) {
  static constexpr auto batch_sizes = [] {
    std::array<std::uint8_t, class_count> sizes{};
    for (std::size_t c = 0; c < class_count; ++c)
      sizes[c] = static_cast<std::uint8_t>(batch_size(c));
    return sizes;
  }();
  const std::size_t size_class = class_of_block(block);
  const std::size_t batch = batch_sizes[size_class];
  Bin& bin = own_bin(size_class);
  bin.blocks = new (block) FreeBlock{bin.blocks};
  if (++bin.count > 2 * batch) drain(bin, batch);
}

std::size_t capacity(const void* block) { return slot_size(class_of_block(block)) - word; }

}  // namespace cafetto::node::slabs
