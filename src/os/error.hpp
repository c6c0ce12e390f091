// Reporting of failed system calls, and whole-line writes to standard error.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string_view>

#include "support/text.hpp"

namespace cafetto::os {

[[noreturn]] inline void throw_errno(std::string_view action) {
  throw std::runtime_error(text("cannot ", action, ": ", std::strerror(errno)));
}

// Returns false if the descriptor no longer takes data.
bool write_all(int descriptor, std::string_view data);

// Writes "cafetto: MESSAGE" as one line in one call, so that it is never cut in two.
inline void print_notice(std::string_view message) {
  write_all(STDERR_FILENO, text("cafetto: ", message, "\n"));
}

}  // namespace cafetto::os
