// Sleeping on a word of shared memory, and the clock that waits use.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <ctime>

namespace cafetto::os {

using Clock = std::chrono::steady_clock;

// In nanoseconds. It changes every 1 to 10 ms, and takes a fraction of the time of Clock to read.
inline std::int64_t time_of_last_tick() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  return time.tv_sec * std::nano::den + time.tv_nsec;
}

// Sleeps while `word` holds `expected`; may return early. Returns false if the time ran out.
bool futex_wait(std::atomic<std::uint32_t>& word, std::uint32_t expected,
                std::chrono::nanoseconds timeout);
void futex_wake_all(std::atomic<std::uint32_t>& word);

// As if every thread of this process had executed a full fence. Takes milliseconds.
void fence_all_threads();

// Tells the processor that this is a spin loop.
inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace cafetto::os
