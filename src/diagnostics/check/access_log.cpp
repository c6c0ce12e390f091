#include "diagnostics/check/access_log.hpp"
#include "core/data/section.hpp"

#include <algorithm>

namespace cafetto::diagnostics {
namespace {

constexpr std::size_t most_entries = (std::size_t{1} << LogTable::index_bits) / 4;
constexpr std::size_t least_footprint_bytes = 1024;  // smaller sections share their pages' bits

Accessor accessor_of(std::uint64_t origin, int owner) {
  return {pointer_to(origin / 4), static_cast<core::Use>(origin % 4), owner};
}

}  // namespace

class AccessLog::Writer {
 public:
  Writer(AccessLog& log, const Accessor& accessor)
      : log_(log),
        lock_(log.mutex_),
        origin_(origin_of(accessor.instruction, accessor.use)),
        owner_(first_page_of(accessor.owner)) {}

  void add(std::uintptr_t start, std::size_t size) {
    for (std::size_t step = 0; size != 0; start += step, size -= step) {
      step = std::min(size, page_bytes - start % page_bytes);
      if (const std::uint64_t page = owner_ + start / page_bytes;
          bits_ == nullptr || page != page_) {
        bits_ = bits_for(page_ = page);
      }
      set_bits(bits_, start % page_bytes, step);
    }
  }

  // Dimensions up to `merged` together make one run of bytes.
  void add(std::uintptr_t base, std::size_t run, const core::Dim* merged, const core::Dim* end) {
    if (end == merged) return add(base, run);
    const core::Dim& outer = end[-1];
    for (std::ptrdiff_t index = 0; index < outer.extent; ++index) {
      add(base + static_cast<std::uintptr_t>(outer.offset(index)), run, merged, end - 1);
    }
  }

 private:
  std::uint64_t* bits_for(std::uint64_t page) {
    while (log_.used_.size() == most_entries) {
      lock_.unlock();
      log_.when_full_();
      lock_.lock();
    }
    auto& slots = log_.table_->slots;
    const std::size_t home = LogTable::first_index(origin_, page);
    for (std::size_t index = home;; ++index) {
      LogTable::Slot& slot = slots[index % slots.size()];
      const std::uint64_t origin = slot.origin.load(std::memory_order_relaxed);
      if (origin != 0 && (origin != origin_ || slot.page != page)) continue;
      if (origin == 0) log_.used_.push_back(&slot);
      std::uint64_t* bits = origin == 0 ? log_.pages_.emplace_back().data() : slot.bits;
      // It trades places with the entry in its first slot, where try_to_add() will find it.
      LogTable::Slot& first = slots[home];
      fill(slot, first.origin.load(std::memory_order_relaxed), first.page, first.bits);
      fill(first, origin_, page, bits);
      return bits;
    }
  }

  static void fill(LogTable::Slot& slot, std::uint64_t origin, std::uint64_t page,
                   std::uint64_t* bits) {
    slot.origin.store(origin, std::memory_order_relaxed);
    slot.page = page;
    slot.bits = bits;
  }

  AccessLog& log_;
  std::unique_lock<std::mutex> lock_;
  std::uint64_t origin_;
  std::uint64_t owner_;
  std::uint64_t page_ = 0;
  std::uint64_t* bits_ = nullptr;
};

AccessLog::AccessLog(void (*when_full)())
    : when_full_(when_full), table_(std::make_unique<LogTable>()) {
  pages_.reserve(most_entries);
}

void AccessLog::add(const Accessor& accessor, const core::Section& section) {
  if (section.ndims == 0 && section.type.bytes < least_footprint_bytes &&
      try_to_add(accessor, {address_of(section.base), section.type.bytes}))
    return;
  if (section.bytes() == 0) return;
  if (const auto footprint =
          section.bytes() >= least_footprint_bytes ? Footprint::of(section) : std::nullopt) {
    std::unique_lock lock(mutex_);
    footprints_.emplace_back(accessor, *footprint);
    const bool is_full = footprints_.size() >= most_entries;
    lock.unlock();
    if (is_full) when_full_();
    return;
  }
  std::size_t run = section.type.bytes;
  const core::Dim* dim = section.begin();
  for (; dim != section.end() && dim->offsets == nullptr; ++dim) {
    if (dim->extent != 1 && dim->stride != static_cast<std::ptrdiff_t>(run)) break;
    run *= static_cast<std::size_t>(dim->extent);
  }
  Writer(*this, accessor).add(address_of(section.base), run, dim, section.end());
}

static_assert(Progression::most_dims < std::tuple_size_v<decltype(Footprint::repeats)>);

void AccessLog::add_range(const void* instruction, std::size_t place, core::Use use,
                          const core::Section& section) {
  if (section.ndims > Progression::most_dims) return add({instruction, use, own_memory}, section);
  const std::uint64_t origin = origin_of(instruction, use);
  OpenRange& range = ranges_[((origin * 0x9E3779B97F4A7C15 >> (64 - range_index_bits)) + place) %
                             (std::size_t{1} << range_index_bits)];
  if (range.origin.load(std::memory_order_relaxed) == origin &&
      range.progression.try_to_extend(section))
    return;
  std::unique_lock lock(mutex_);
  const std::uint64_t ended = range.origin.load(std::memory_order_relaxed);
  range.origin.store(origin, std::memory_order_relaxed);
  const Progression last = std::exchange(range.progression, Progression(section));
  if (ended == 0) return open_.push_back(&range);
  lock.unlock();
  add(accessor_of(ended, own_memory), last.whole());
}

void AccessLog::drain(const Visit& visit, const VisitWhole& visit_whole) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [accessor, footprint] : footprints_) visit_whole(accessor, footprint);
  footprints_.clear();
  for (OpenRange* range : open_) {
    const std::uint64_t origin = range->origin.exchange(0, std::memory_order_relaxed);
    if (const auto footprint = Footprint::of(range->progression.whole()))  // it always has one
      visit_whole(accessor_of(origin, own_memory), *footprint);
  }
  open_.clear();
  for (LogTable::Slot* used : used_) {
    LogTable::Slot& slot = *used;
    const std::uint64_t origin = slot.origin.load(std::memory_order_relaxed);
    slot.origin.store(0, std::memory_order_relaxed);
    visit(accessor_of(origin, static_cast<int>(slot.page >> owner_shift) - 1),
          slot.page % (std::uint64_t{1} << owner_shift),
          *reinterpret_cast<const PageBits*>(slot.bits));
  }
  used_.clear();
  pages_.clear();
}

}  // namespace cafetto::diagnostics
