// How much memory the system grants this process.
#pragma once

#include <cstddef>

#include "os/control_groups.hpp"

namespace cafetto::os {

// Those of ulimit -v, -f and -s, in bytes, or `unlimited`.
std::size_t address_space_limit();
std::size_t file_size_limit();
std::size_t stack_limit();

// The most that one job should put into a System V segment; 0 if there are none.
std::size_t segment_size_limit();

// The machine's, or the control group's limit if that is lower.
std::size_t memory_size();
std::size_t memory_and_swap_size();
bool group_limits_memory();

// Whether the kernel promises no more memory than it has. It then refuses a shared page with SIGBUS
// when that is first touched, unless it was reserved.
bool overcommit_is_strict();

}  // namespace cafetto::os
