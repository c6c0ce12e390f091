#include "os/topology.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <utility>

#include "os/control_groups.hpp"
#include "os/files.hpp"
#include "support/assert.hpp"
#include "support/text.hpp"

namespace cafetto::os {
namespace {

// Room for the 8,192 processors that Linux can be configured for.
using CpuMask = std::array<cpu_set_t, 8>;

Cpus allowed_cpus() {
  CpuMask mask{};
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) return {0};
  Cpus cpus;
  for (std::size_t cpu = 0; cpu < mask.size() * CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(static_cast<int>(cpu));
  }
  return cpus;
}

// The first number in one of a processor's topology files.
long topology_number(int cpu, const char* name, long fallback) {
  const std::string value = read_file(text("/sys/devices/system/cpu/cpu", cpu, "/topology/", name));
  return value.empty() ? fallback : std::strtol(value.c_str(), nullptr, 10);
}

}  // namespace

std::vector<Cpus> allowed_cores() {
  std::map<std::pair<long, long>, Cpus> by_socket_and_core;
  for (const int cpu : allowed_cpus()) {
    by_socket_and_core[{topology_number(cpu, "physical_package_id", 0),
                        topology_number(cpu, "thread_siblings_list", cpu)}]
        .push_back(cpu);
  }
  std::vector<Cpus> cores;
  cores.reserve(by_socket_and_core.size());
  for (auto& [place, cpus] : by_socket_and_core) cores.push_back(std::move(cpus));
  return cores;
}

int usable_core_count() {
  return static_cast<int>(std::min(allowed_cores().size(), group_cpu_limit()));
}

int usable_cpu_count() {
  return static_cast<int>(std::min(allowed_cpus().size(), group_cpu_limit()));
}

std::vector<Cpus> share_out(const std::vector<Cpus>& cores, int parts) {
  CAFETTO_ASSERT(parts > 0);
  const auto count = static_cast<std::size_t>(parts);
  std::vector<Cpus> units = cores;
  if (units.size() < count) {
    units.clear();
    for (const Cpus& core : cores) {
      for (const int cpu : core) units.push_back({cpu});
    }
  }
  if (units.size() < count) return {};
  std::vector<Cpus> shares(count);
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    Cpus& share = shares[unit * count / units.size()];
    share.insert(share.end(), units[unit].begin(), units[unit].end());
  }
  return shares;
}

void pin_to(const Cpus& cpus) {
  CpuMask mask{};
  for (const int cpu : cpus) CPU_SET_S(static_cast<std::size_t>(cpu), sizeof mask, mask.data());
  sched_setaffinity(0, sizeof mask, mask.data());
}

}  // namespace cafetto::os
