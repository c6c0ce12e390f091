// The heaps against naive models.
#include <doctest/doctest.h>
#include <rapidcheck.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <thread>
#include <vector>

#include "node/local_heap.hpp"
#include "node/node.hpp"
#include "node/range_heap.hpp"

namespace {

using namespace cafetto;
using namespace cafetto::node;

std::size_t below(std::size_t limit) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, limit));
}

// The start of the shortest run of free cells that is long enough; the lowest of equals.
std::optional<std::uintptr_t> best_fit(const std::vector<bool>& taken, std::size_t size) {
  std::optional<std::uintptr_t> best;
  std::size_t best_length = SIZE_MAX;
  for (std::size_t start = 0, end = 0; start < taken.size(); start = end + 1) {
    for (end = start; end < taken.size() && !taken[end];) ++end;
    if (end - start >= size && end - start < best_length) {
      best = start;
      best_length = end - start;
    }
  }
  return best;
}

void start_heap_once() {
  if (here.control != nullptr) return;
  run_alone();
  start_local_heap();
}

std::size_t resident_bytes() {
  struct stat status {};
  fstat(here.object, &status);
  return static_cast<std::size_t>(status.st_blocks) * 512;
}

struct Block {
  std::byte* data;
  std::size_t size;
  std::byte fill;

  [[nodiscard]] bool holds_fill(std::size_t bytes) const {
    return bytes == 0 || (data[0] == fill && std::memcmp(data, data + 1, bytes - 1) == 0);
  }
};

}  // namespace

TEST_CASE("a range heap is a best fit that depends only on what is taken") {
  CHECK(rc::check([] {
    std::vector<bool> taken(200);
    RangeHeap heap({0, taken.size()});
    std::vector<AddressRange> live;
    const auto mark = [&](AddressRange range, bool value) {
      for (std::uintptr_t cell = range.start; cell < range.end(); ++cell) taken[cell] = value;
    };
    for (int step = 0; step < 80; ++step) {
      if (!live.empty() && below(5) < 2) {
        std::swap(live[below(live.size())], live.back());
        RC_ASSERT(heap.release(live.back().start) == live.back().size);
        mark(live.back(), false);
        live.pop_back();
      } else {
        const std::size_t size = 1 + below(20);
        const auto start = heap.allocate(size);
        RC_ASSERT((start == best_fit(taken, size)));
        if (start) mark(live.emplace_back(AddressRange{*start, size}), true);
      }
      const std::size_t cell = below(taken.size());
      RC_ASSERT(heap.enclosing(cell).contains(pointer_to(cell)) == taken[cell]);
    }
  }));
}

TEST_CASE("blocks of the local heap keep their contents and know their size") {
  start_heap_once();
  CHECK(rc::check([] {
    std::vector<Block> live;
    const auto any_size = [] { return below(std::size_t{2} << below(19)); };
    const auto keep = [&](void* data, std::size_t size) {
      RC_ASSERT(address_of(data) % 16 == 0U);
      live.push_back({static_cast<std::byte*>(data), size, static_cast<std::byte>(below(256))});
      std::memset(data, static_cast<int>(live.back().fill), size);
    };
    for (int step = 0; step < 60 || !live.empty(); ++step) {
      const std::size_t size = any_size();
      if (live.empty() || (step < 60 && below(2) == 0)) {
        keep(allocate_local(size), size);
        continue;
      }
      std::swap(live[below(live.size())], live.back());
      Block block = live.back();
      live.pop_back();
      RC_ASSERT(block.holds_fill(block.size));
      RC_ASSERT((block_size(block.data) == block.size));
      if (step >= 60 || below(2) == 0) {
        release_local(block.data);
        continue;
      }
      block.data = static_cast<std::byte*>(resize_local(block.data, size));
      RC_ASSERT(block.holds_fill(std::min(size, block.size)));
      keep(block.data, size);
    }
  }));
}

TEST_CASE("freed memory goes back to the system, whichever thread frees it") {
  start_heap_once();
  release_local(allocate_local(40 * mib));  // also drops what earlier tests left idle
  const std::size_t before = resident_bytes();
  std::vector<void*> blocks(100'000);
  for (void*& block : blocks) block = std::memset(allocate_local(1000), 1, 1000);
  blocks.push_back(std::memset(allocate_local(50 * mib), 1, 50 * mib));
  CHECK(resident_bytes() > before + 130 * mib);
  std::thread([&] { std::ranges::for_each(blocks, release_local); }).join();
  CHECK(resident_bytes() < before + 16 * mib);
}

TEST_CASE("an impossible size gives null") {
  start_heap_once();
  CHECK(allocate_local(SIZE_MAX) == nullptr);
  CHECK(allocate_local(std::size_t{1} << 46U) == nullptr);
}
