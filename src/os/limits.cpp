#include "os/limits.hpp"

#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/sysinfo.h>

#include <algorithm>

#include "os/files.hpp"
#include "os/memory.hpp"

namespace cafetto::os {
namespace {

std::size_t resource_limit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : unlimited;
}

struct Capacity {
  std::size_t memory;
  std::size_t memory_and_swap;
  bool is_groups;
};

const Capacity& capacity() {
  static const Capacity known = [] {
    struct sysinfo system {};
    sysinfo(&system);
    const std::size_t physical = system.totalram * system.mem_unit;
    const GroupMemory group = group_memory_limits();
    const std::size_t memory = std::min(physical, group.memory);
    return Capacity{memory,
                    std::min(memory + system.totalswap * system.mem_unit, group.memory_and_swap),
                    memory < physical};
  }();
  return known;
}

}  // namespace

std::size_t address_space_limit() { return resource_limit(RLIMIT_AS); }
std::size_t file_size_limit() { return resource_limit(RLIMIT_FSIZE); }
std::size_t stack_limit() { return resource_limit(RLIMIT_STACK); }

std::size_t segment_size_limit() {
  shminfo limits{};
  if (shmctl(0, IPC_INFO, reinterpret_cast<shmid_ds*>(&limits)) < 0) return 0;
  const std::size_t pages = limits.shmall / 4;  // all of the machine's segments share shmall
  return std::min(limits.shmmax / page_size(), pages) * page_size();
}

std::size_t memory_size() { return capacity().memory; }
std::size_t memory_and_swap_size() { return capacity().memory_and_swap; }
bool group_limits_memory() { return capacity().is_groups; }

bool overcommit_is_strict() {
  static const bool strict = read_file("/proc/sys/vm/overcommit_memory").starts_with('2');
  return strict;
}

}  // namespace cafetto::os
