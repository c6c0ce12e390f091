// A region of the shared mapping that is this image's: places blocks in it, and manages the pages
// under them.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "node/range_heap.hpp"

namespace cafetto::node {

// Whether a block may get its pages before it is touched.
enum class Commit : bool { lazily, early };

// Safe for threads. Blocks start on cache lines.
class Arena {
 public:
  // Sets how much of the region is mapped, or returns false. Null if all of it is.
  using MapFirst = bool (*)(std::size_t bytes);

  explicit Arena(AddressRange region, MapFirst map_first = nullptr);

  // Null if the region is full, the block is larger than the machine's memory, or the system
  // refuses.
  std::byte* allocate(std::size_t size, Commit commit);
  void release(void* block);

  AddressRange enclosing(const void* address);

  // Everything beyond this is free, and holds zeros.
  [[nodiscard]] AddressRange used() const { return {region_.start, high_water_}; }

  // Moves some memory that has filled up to huge pages. Returns true if it found any.
  bool promote_to_huge_pages();

 private:
  // The state of one huge page's worth of addresses.
  struct Granule {
    std::uint32_t live_bytes = 0;
    bool huge = false;
    bool committed_early = false;
    bool reserved = false;  // under strict overcommit
    bool idle = false;      // empty, but still holding its pages
  };

  template <class Visit>
  void for_each_granule(AddressRange block, Visit visit);
  [[nodiscard]] std::uintptr_t granule_address(std::size_t index) const;
  bool provide_pages(AddressRange block);
  void drop_unused_tail();
  void commit_early(std::size_t index, std::uintptr_t unused_byte);
  void release_idle_granules();

  AddressRange region_;
  MapFirst map_first_;
  bool must_reserve_;
  bool huge_pages_;
  std::mutex mutex_;
  RangeHeap ranges_;
  std::atomic<std::size_t> high_water_ = 0;
  std::vector<Granule> granules_;
  std::size_t idle_granules_ = 0;
  std::size_t promotion_cursor_ = 0;
};

}  // namespace cafetto::node
