// The readers of control groups, on files as the kernel writes them.
#include "os/control_groups.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

namespace {

using cafetto::os::group_cpu_limit;
using cafetto::os::group_memory_limits;
using cafetto::os::unlimited;

struct MockRoot {
  std::string path = std::filesystem::temp_directory_path() / "cafetto-groups-XXXXXX";

  explicit MockRoot(const std::map<std::string, std::string>& files) {
    REQUIRE(mkdtemp(path.data()) != nullptr);
    for (const auto& [name, contents] : files) {
      create_directories(std::filesystem::path(path + name).parent_path());
      std::ofstream(path + name) << contents << '\n';
    }
  }
  ~MockRoot() { std::filesystem::remove_all(path); }
};

}  // namespace

TEST_CASE("the lowest limit of nested groups of version 2 holds") {
  const MockRoot root({{"/proc/self/cgroup", "0::/a/b:c/d"},
                       {"/proc/self/mountinfo", "3 2 0:5 / /g rw shared:4 - cgroup2 cgroup2 rw"},
                       {"/g/a/cpu.max", "700000 100000"},
                       {"/g/a/b:c/cpu.max", "175000 50000"},
                       {"/g/a/b:c/d/cpu.max", "max 100000"},
                       {"/g/a/memory.max", "5000"},
                       {"/g/a/b:c/memory.max", "max"},
                       {"/g/a/b:c/memory.swap.max", "300"},
                       {"/g/a/b:c/d/memory.max", "9000"}});
  CHECK(group_cpu_limit(root.path) == 3);
  CHECK(group_memory_limits(root.path).memory == 5000);
  CHECK(group_memory_limits(root.path).memory_and_swap == 5300);
}

TEST_CASE("a container sees its own group of version 1 at the top of the mount") {
  const MockRoot root(
      {{"/proc/self/cgroup", "0::/\n5:cpuset:/\n4:cpuacct,cpu:/a\\x2db/c\n3:memory:/a\\x2db"},
       {"/proc/self/mountinfo",
        "3 2 0:5 / /g/unified rw - cgroup2 cgroup2 rw\n"
        "4 2 0:6 / /g/cpuset rw - cgroup cgroup rw,cpuset\n"
        "5 2 0:7 /a /g/other rw - cgroup cgroup rw,cpuacct,cpu\n"
        "6 2 0:7 /a\\134x2db /g/my\\040cpu rw - cgroup cgroup rw,cpuacct,cpu\n"
        "7 2 0:8 /a\\134x2db /g/memory rw - cgroup cgroup rw,memory"},
       {"/g/unified/cpu.max", "100000 100000"},
       {"/g/other/cpu.cfs_quota_us", "100000"},
       {"/g/other/cpu.cfs_period_us", "100000"},
       {"/g/my cpu/cpu.cfs_quota_us", "200000"},
       {"/g/my cpu/cpu.cfs_period_us", "100000"},
       {"/g/my cpu/c/cpu.cfs_quota_us", "-1"},
       {"/g/my cpu/c/cpu.cfs_period_us", "100000"},
       {"/g/memory/memory.stat", "cache 1\nhierarchical_memory_limit 4096\ntotal_cache 1"}});
  CHECK(group_cpu_limit(root.path) == 2);
  CHECK(group_memory_limits(root.path).memory == 4096);
  CHECK(group_memory_limits(root.path).memory_and_swap == unlimited);
}

TEST_CASE("a quota of less than a processor allows one, and no groups mean no limit") {
  const MockRoot small({{"/proc/self/cgroup", "0::/"},
                        {"/proc/self/mountinfo", "3 2 0:5 / /g rw - cgroup2 cgroup2 rw"},
                        {"/g/cpu.max", "10000 100000"}});
  CHECK(group_cpu_limit(small.path) == 1);
  const MockRoot none({{"/proc/self/cgroup", "0::/"}, {"/proc/self/mountinfo", ""}});
  CHECK(group_cpu_limit(none.path) == unlimited);
  CHECK(group_memory_limits(none.path).memory == unlimited);
}
