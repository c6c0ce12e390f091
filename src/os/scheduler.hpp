// Where and how soon a thread runs.
#pragma once

#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/types.h>
#include <unistd.h>

#include <cstdint>
#include <optional>

namespace cafetto::os {

// Nothing if the machine has more processors than the set can hold. Thread 0 is the caller.
inline std::optional<cpu_set_t> affinity_of(pid_t thread) {
  cpu_set_t cpus;
  if (sched_getaffinity(thread, sizeof cpus, &cpus) != 0) return std::nullopt;
  return cpus;
}

inline void set_own_affinity(const cpu_set_t& cpus) { sched_setaffinity(0, sizeof cpus, &cpus); }

// Confines a thread of any process to that processor, if it is one of those that it may use.
inline void confine(pid_t thread, int cpu) {
  std::optional<cpu_set_t> cpus = affinity_of(thread);
  if (!cpus || !CPU_ISSET(cpu, &*cpus)) return;
  CPU_ZERO(&*cpus);
  CPU_SET(cpu, &*cpus);
  sched_setaffinity(thread, sizeof *cpus, &*cpus);
}

// For a thread that does little, but at once. From Linux 6.12 on, a waking thread takes the core
// from one with a longer time slice. Its share of the core stays the same.
inline void make_own_thread_prompt() {
  prctl(PR_SET_TIMERSLACK, 1000UL);
  if (sched_getscheduler(0) != SCHED_OTHER) return;
  struct {  // sched_setattr(2); older C libraries lack it
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t slice_ns, deadline, period;
  } attributes{sizeof attributes, SCHED_OTHER, 0, getpriority(PRIO_PROCESS, 0), 0, 100'000};
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

}  // namespace cafetto::os
