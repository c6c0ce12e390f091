#include "os/futex.hpp"

#include <linux/futex.h>
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <ctime>

namespace cafetto::os {

// std::atomic::wait uses process-private futexes, which other images could not wake.

bool futex_wait(std::atomic<std::uint32_t>& word, std::uint32_t expected,
                std::chrono::nanoseconds timeout) {
  const timespec limit{timeout.count() / std::nano::den, timeout.count() % std::nano::den};
  return syscall(SYS_futex, &word, FUTEX_WAIT, expected, &limit) == 0 || errno != ETIMEDOUT;
}

void futex_wake_all(std::atomic<std::uint32_t>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE, INT_MAX);
}

void fence_all_threads() {
  // Without the call, time does it: no processor holds a store back for this long.
  if (syscall(SYS_membarrier, MEMBARRIER_CMD_GLOBAL, 0, 0) != 0) usleep(10'000);
}

}  // namespace cafetto::os
