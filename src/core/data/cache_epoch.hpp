// When what an image keeps of other images' data stops being valid.
#pragma once

#include <atomic>
#include <cstdint>

namespace cafetto::core {

// For caches of other images' data, which last until this image's next segment. The number is odd
// while one may depend on it.
inline constinit std::atomic<std::uint64_t> cache_epoch{0};

inline std::uint64_t join_cache_epoch() {
  const std::uint64_t epoch = cache_epoch.load(std::memory_order_relaxed);
  return epoch % 2 != 0 ? epoch : cache_epoch.fetch_or(1, std::memory_order_relaxed) | 1U;
}

// Call after anything that may have ordered another image's segment before this one's next.
inline void outdate_caches() {
  if (std::uint64_t epoch = cache_epoch.load(std::memory_order_relaxed); epoch % 2 != 0) {
    cache_epoch.compare_exchange_strong(epoch, epoch + 1, std::memory_order_relaxed);
  }
}

}  // namespace cafetto::core
