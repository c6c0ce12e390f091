// What a waiting image sleeps on.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "os/futex.hpp"

namespace cafetto::node {

// A sleeper prepares to wait, checks its condition once more, and sleeps. Whoever makes the
// condition true wakes afterwards. Each side writes and then reads, with a full fence between, so
// at least one of them sees the other. Waking costs a fence and a load while nobody sleeps.
class WaitQueue {
 public:
  std::uint32_t prepare_to_wait() {
    const std::uint32_t ticket = word_.fetch_or(armed) | armed;
    std::atomic_thread_fence(std::memory_order_seq_cst);
    return ticket;
  }

  // Returns false if the time ran out.
  bool sleep(std::uint32_t ticket, std::chrono::nanoseconds timeout) {
    return os::futex_wait(word_, ticket, timeout);
  }

  [[nodiscard]] bool may_have_sleepers() const { return (word_.load() & armed) != 0; }

  [[nodiscard]] bool is_unwoken(std::uint32_t ticket) const {
    return word_.load(std::memory_order_relaxed) == ticket;
  }

  void wake() {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    wake_after_seq_cst_write();
  }

  // For a condition that was made true by a sequentially consistent write, which is its own fence.
  void wake_after_seq_cst_write() {
    std::uint32_t seen = word_.load();
    // Adding one disarms and outdates all tickets. If that fails, another waker has done it.
    if ((seen & armed) != 0 && word_.compare_exchange_strong(seen, seen + 1)) {
      os::futex_wake_all(word_);
    }
  }

 private:
  static constexpr std::uint32_t armed = 1;
  std::atomic<std::uint32_t> word_{0};
};

}  // namespace cafetto::node
