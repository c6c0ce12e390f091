// The endpoint's lock. A message passes it four times on its way, so this
// is leaner than std::recursive_mutex: it takes a single atomic
// operation to lock and none to unlock, and so nobody is woken: a thread that finds it taken naps.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

namespace cafetto::network {

// Recursive. A process has only one.
class EndpointLock {
 public:
  bool try_lock() {
    if (depth == 0 && is_taken_.exchange(true, std::memory_order_acquire)) return false;
    ++depth;
    return true;
  }

  void lock() {
    if (!try_lock()) [[unlikely]] {
      wait_and_lock();
    }
  }

  void unlock() {
    if (--depth == 0) is_taken_.store(false, std::memory_order_release);
  }

 private:
  // The holder may share this core.
  [[gnu::noinline]] void wait_and_lock() {
    for (int tries = 0; !try_lock(); ++tries) {
      if (tries < 16) {
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(std::chrono::microseconds(10));
      }
    }
  }

  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local int depth = 0;
  std::atomic<bool> is_taken_ = false;
};

}  // namespace cafetto::network
