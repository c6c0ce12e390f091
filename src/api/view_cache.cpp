#include "api/view_cache.hpp"

#include <algorithm>
#include <map>

#include "core/coordination/segment.hpp"
#include "core/data/leases.hpp"
#include "core/job/observer.hpp"

namespace cafetto::api {
namespace {

class ViewCache {
 public:
  const std::byte* find(int rank, AddressRange structure, Freshness freshness) {
    const std::uint64_t epoch = core::join_cache_epoch();
    const Key key{rank, structure.start};
    if (const auto known = copies_.find(key); known != copies_.end()) {
      const Copy& copy = known->second;
      const bool is_leased =
          freshness == Freshness::for_access && copy.lease && copy.lease->holds();
      if (copy.valid_bytes >= structure.size && (copy.epoch == epoch || is_leased))
        return copy.bytes.data();
    }
    if (copies_.size() >= most_copies || bytes_ > most_bytes) clear();
    Copy& copy = copies_[key];
    bytes_ -= copy.bytes.size();
    copy = {};
    // The checker does not hear of it, for the program reads only the descriptors.
    if (core::observer != nullptr) core::observer->transfer(rank, core::Use::read, structure.size);
    copy.lease = core::fetch_with_lease(copy.bytes, rank, structure);
    copy.valid_bytes = structure.size;
    copy.epoch = epoch;
    bytes_ += copy.bytes.size();
    largest_ = std::max(largest_, structure.size);
    return copy.bytes.data();
  }

  void outdate(int rank, AddressRange written) {
    const Key first{rank, written.start - std::min(written.start, largest_)};
    const Key end{rank, written.end()};
    for (auto entry = copies_.lower_bound(first); entry != copies_.end() && entry->first < end;
         ++entry) {
      std::size_t& valid_bytes = entry->second.valid_bytes;
      if (entry->first.second + valid_bytes > written.start) valid_bytes = 0;
    }
  }

 private:
  using Key = std::pair<int, std::uintptr_t>;

  struct Copy {
    Buffer bytes;
    std::size_t valid_bytes = 0;
    std::uint64_t epoch = 0;
    std::optional<core::Lease> lease;
  };

  static constexpr std::size_t most_copies = 16 * kib;
  static constexpr std::size_t most_bytes = 32 * mib;

  void clear() {
    copies_.clear();
    bytes_ = largest_ = 0;
  }

  std::map<Key, Copy> copies_;

  std::size_t bytes_ = 0;
  std::size_t largest_ = 0;
};

thread_local ViewCache view_cache;

}  // namespace

const std::byte* cached_structure(int rank, AddressRange structure, Freshness freshness) {
  return view_cache.find(rank, structure, freshness);
}

void outdate_structures(int rank, AddressRange written) { view_cache.outdate(rank, written); }

}  // namespace cafetto::api
