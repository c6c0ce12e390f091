#include "node/arena.hpp"

#include <algorithm>
#include <utility>

#include "node/node.hpp"
#include "os/limits.hpp"
#include "os/memory.hpp"
#include "support/assert.hpp"
#include "support/settings.hpp"

namespace cafetto::node {
namespace {

using os::huge_page;

// Linux gives shared memory huge pages only on request, and copies the small pages it replaces.
// Asking before a block is touched is several times cheaper than faulting it in, but commits memory
// that the program may never use. So only blocks of moderate size get it, within a budget for the
// whole machine; the rest are promoted once they have filled up.
constexpr std::size_t largest_early_block = gib;
constexpr std::size_t early_share_of_memory = 4;

// Freed pages are kept for reuse, as the C library does, up to these sizes.
constexpr std::size_t largest_kept_block = 32 * mib;
constexpr std::size_t most_idle_granules = 64 * mib / huge_page;

// Arrays of equal size would otherwise share their cache sets, above all on huge pages.
std::size_t staggered(std::size_t size) {
  constexpr std::size_t page = 4 * kib;
  if (size < 8 * page) return round_up(std::max<std::size_t>(size, 1), cache_line);
  return round_up(size, page) + page + 9 * cache_line;
}

}  // namespace

Arena::Arena(AddressRange region, MapFirst map_first)
    : region_(region),
      map_first_(map_first),
      must_reserve_(os::overcommit_is_strict()),
      huge_pages_(flag_setting(Setting::huge_pages)),
      ranges_(region) {
  CAFETTO_ASSERT((region.start | region.size) % huge_page == 0 && region.size != 0);
}

std::uintptr_t Arena::granule_address(std::size_t index) const {
  return region_.start + index * huge_page;
}

// Calls visit(index, the part of the block in that granule).
template <class Visit>
void Arena::for_each_granule(AddressRange block, Visit visit) {
  for (std::uintptr_t start = block.start; start < block.end();) {
    const std::size_t index = (start - region_.start) / huge_page;
    const std::uintptr_t end = std::min(block.end(), granule_address(index + 1));
    visit(index, AddressRange{start, end - start});
    start = end;
  }
}

std::byte* Arena::allocate(std::size_t size, Commit commit) {
  // Small programs never need to ask for the size of memory.
  if (size > region_.size || (size > huge_page && size > os::memory_and_swap_size()))
    return nullptr;
  const std::scoped_lock lock(mutex_);
  const auto start = ranges_.allocate(staggered(size));
  if (!start) return nullptr;
  const AddressRange block{*start, staggered(size)};
  if (!provide_pages(block)) {
    ranges_.release(block.start);
    return nullptr;
  }
  high_water_ = std::max<std::size_t>(high_water_, block.end() - region_.start);

  const bool early =
      huge_pages_ && commit == Commit::early && size >= huge_page / 2 && size < largest_early_block;
  for_each_granule(block, [&](std::size_t index, AddressRange part) {
    Granule& granule = granules_[index];
    granule.live_bytes += static_cast<std::uint32_t>(part.size);
    CAFETTO_ASSERT(granule.live_bytes <= huge_page && granule.reserved == must_reserve_);
    if (std::exchange(granule.idle, false)) --idle_granules_;
    if (early && !granule.huge && granule.live_bytes >= huge_page / 2) {
      commit_early(index, part.start);
    }
  });
  return pointer_to(block.start);
}

bool Arena::provide_pages(AddressRange block) {
  CAFETTO_ASSERT(region_.covers(block) && block.start % cache_line == 0);
  const std::size_t extent = round_up(block.end() - region_.start, huge_page);
  if (extent > granules_.size() * huge_page) {
    if (map_first_ != nullptr && !map_first_(extent)) return false;
    granules_.resize(extent / huge_page);
  }
  if (!must_reserve_) return true;
  bool refused = false;
  for_each_granule(block, [&](std::size_t index, AddressRange /*part*/) {
    Granule& granule = granules_[index];
    if (refused || granule.reserved) return;
    refused = !here.memory.reserve({granule_address(index), huge_page});
    granule.reserved = granule.idle = !refused;
    if (granule.idle) ++idle_granules_;
  });
  if (refused) release_idle_granules();
  return !refused;
}

void Arena::commit_early(std::size_t index, std::uintptr_t unused_byte) {
  std::atomic<std::size_t>& spent = here.control->committed_early;
  if (spent.load(std::memory_order_relaxed) >= os::memory_size() / early_share_of_memory) return;
  *pointer_to<volatile char>(unused_byte) = 0;
  if (!os::collapse_to_huge_page(granule_address(index))) return;
  spent += huge_page;
  granules_[index].huge = true;
  granules_[index].committed_early = true;
}

void Arena::release(void* block) {
  const std::scoped_lock lock(mutex_);
  const std::size_t size = ranges_.release(address_of(block));
  for_each_granule({address_of(block), size}, [&](std::size_t index, AddressRange part) {
    Granule& granule = granules_[index];
    CAFETTO_ASSERT(granule.live_bytes >= part.size && !granule.idle);
    granule.live_bytes -= static_cast<std::uint32_t>(part.size);
    granule.idle = granule.live_bytes == 0;
    if (granule.idle) ++idle_granules_;
  });
  if (size > largest_kept_block || idle_granules_ > most_idle_granules) release_idle_granules();
}

void Arena::release_idle_granules() {
  CAFETTO_ASSERT(std::cmp_equal(std::ranges::count_if(granules_, &Granule::idle), idle_granules_));
  for (std::size_t first = 0; first < granules_.size(); ++first) {
    std::size_t end = first;
    for (; end < granules_.size() && granules_[end].idle; ++end) {
      if (granules_[end].committed_early) here.control->committed_early -= huge_page;
      granules_[end] = {};
    }
    if (end > first) os::release_pages({granule_address(first), (end - first) * huge_page});
    first = end;
  }
  idle_granules_ = 0;
  if (map_first_ != nullptr) drop_unused_tail();
}

// Gives its addresses back, for ordinary arrays.
void Arena::drop_unused_tail() {
  while (!granules_.empty() && granules_.back().live_bytes == 0) granules_.pop_back();
  high_water_ = std::min<std::size_t>(high_water_, granules_.size() * huge_page);
  map_first_(granules_.size() * huge_page);
}

AddressRange Arena::enclosing(const void* address) {
  const std::scoped_lock lock(mutex_);
  return ranges_.enclosing(address_of(address));
}

bool Arena::promote_to_huge_pages() {
  if (!huge_pages_) return false;
  const std::scoped_lock lock(mutex_);
  int probes_left = 64;  // bounds the time spent on memory that stays untouched
  for (std::size_t step = 0; step < granules_.size() && probes_left > 0; ++step) {
    promotion_cursor_ = (promotion_cursor_ + 1) % granules_.size();
    Granule& granule = granules_[promotion_cursor_];
    if (granule.huge || granule.live_bytes < huge_page / 2) continue;
    --probes_left;
    if (!os::is_mostly_resident(granule_address(promotion_cursor_))) continue;
    granule.huge = true;  // one attempt is enough
    return os::collapse_to_huge_page(granule_address(promotion_cursor_));
  }
  return false;
}

}  // namespace cafetto::node
