// Moving a thread to another processor.
#pragma once

#include <sched.h>
#include <sys/types.h>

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

}  // namespace cafetto::os
