// What makes a copy of the runtime an image of a ThreadedJob.
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <numeric>

#include "core/job/remote.hpp"
#include "core/lifecycle/start.hpp"
#include "core/lifecycle/termination.hpp"
#include "node/mailbox.hpp"
#include "support/export.hpp"
#include "threaded_job.hpp"

namespace cafetto::memory_order {
namespace {

bool omits_acquire = false;

// The service thread reads the switch too, and an atomic load would come back here.
[[gnu::no_sanitize_thread]] void omit_acquire(bool omits) { omits_acquire = omits; }
[[gnu::no_sanitize_thread]] int weakened(int order) {
  return omits_acquire ? __ATOMIC_RELAXED : order;
}

}  // namespace

CAFETTO_EXPORT bool run_image(const ThreadedJob& job, int index) {
  node::here = job.node;
  node::here.index = core::job.rank = index;
  node::here.own_record().pid = gettid();
  const auto size = static_cast<std::size_t>(job.node.size);
  network::Placement placement{std::vector<int>(size), std::vector<int>(size), {}, 1};
  std::iota(placement.indices.begin(), placement.indices.end(), 0);
  for (const int other : placement.indices)
    placement.coarray_bases.push_back(job.node.coarray_region(other).start);
  core::start_core(placement);
  node::start_service(core::run_requested_procedure, [] { return false; });
  allocate_words();
  omit_acquire(job.omits_acquire);
  if (!play(job.protocol)) return false;
  core::end_program();
  return true;
}

// The linker puts these between the runtime and ThreadSanitizer.
std::uint8_t load_byte(const void* atom, int order) asm("__real___tsan_atomic8_load");
std::uint8_t load_byte_weakly(const void* atom, int order) asm("__wrap___tsan_atomic8_load");
std::uint8_t load_byte_weakly(const void* atom, int order) {
  return load_byte(atom, weakened(order));
}

long load_word(const void* atom, int order) asm("__real___tsan_atomic64_load");
long load_word_weakly(const void* atom, int order) asm("__wrap___tsan_atomic64_load");
long load_word_weakly(const void* atom, int order) { return load_word(atom, weakened(order)); }

int swap_word(void* atom, long* expected, long value, int order,
              int failure) asm("__real___tsan_atomic64_compare_exchange_strong");
int swap_word_weakly(void* atom, long* expected, long value, int order,
                     int failure) asm("__wrap___tsan_atomic64_compare_exchange_strong");
int swap_word_weakly(void* atom, long* expected, long value, int order, int failure) {
  return swap_word(atom, expected, value, weakened(order), weakened(failure));
}

}  // namespace cafetto::memory_order

namespace cafetto::os {

// With no time limit, so that a lost wake-up is a hang.
bool futex_wait(std::atomic<std::uint32_t>& word, std::uint32_t expected,
                std::chrono::nanoseconds /*timeout*/) {
  syscall(SYS_futex, &word, FUTEX_WAIT, expected, nullptr, nullptr, 0);
  return true;
}

}  // namespace cafetto::os
