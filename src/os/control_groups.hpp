// The limits of this process's control groups, of either version, and of the groups above them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace cafetto::os {

constexpr std::size_t unlimited = SIZE_MAX;

struct GroupMemory {
  std::size_t memory = unlimited;
  std::size_t memory_and_swap = unlimited;
};

// These read /proc and the groups' files below `root`, which tests replace.
GroupMemory group_memory_limits(const std::string& root = "");

// How many processors' whole time the quota allows; at least 1.
std::size_t group_cpu_limit(const std::string& root = "");

}  // namespace cafetto::os
