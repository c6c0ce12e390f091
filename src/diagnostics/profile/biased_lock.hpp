// A lock that costs its first owner no atomic exchange for as long as no other thread has wanted
// it. Such an exchange would wait for the put before it to reach the other core.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "os/futex.hpp"

namespace cafetto::diagnostics {

// One per process, made by the thread that will use it most.
class BiasedLock {
 public:
  BiasedLock() { is_favourite = true; }

  // The favourite writes `inside_` and reads `shared_`, and the others do the reverse. The fence
  // that both need is the one that the others force on every thread.
  bool try_lock() {
    if (is_favourite) {
      inside_.store(true, std::memory_order_relaxed);
      std::atomic_signal_fence(std::memory_order_seq_cst);
      if (!shared_.load(std::memory_order_relaxed)) return true;
      inside_.store(false, std::memory_order_release);
    } else {
      std::call_once(sharing_, [this] {
        shared_ = true;
        os::fence_all_threads();
      });
      if (inside_.load(std::memory_order_acquire)) return false;
    }
    return !held_.exchange(true, std::memory_order_acquire);
  }

  void lock() {
    while (!try_lock()) std::this_thread::yield();
  }

  void unlock() {
    const bool by_favour = is_favourite && inside_.load(std::memory_order_relaxed);
    (by_favour ? inside_ : held_).store(false, std::memory_order_release);
  }

 private:
  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local bool is_favourite = false;
  std::atomic<bool> inside_ = false;
  std::atomic<bool> shared_ = false;
  std::atomic<bool> held_ = false;
  std::once_flag sharing_;
};

}  // namespace cafetto::diagnostics
