// STOP and ERROR STOP, as the compilers pass them.
#pragma once

#include <string>

#include "api/cafetto.h"

namespace cafetto::frontend {

[[noreturn]] inline void stop_with_number(int code, bool is_error, bool quiet) {
  const std::string digits = std::to_string(code);
  cafetto_stop(code, digits.data(), digits.size(), is_error, quiet);
}

// `code` is null if there is none.
[[noreturn]] inline void stop_with_text(const char* code, std::size_t length, bool is_error,
                                        bool quiet) {
  if (code == nullptr && is_error) code = "";
  cafetto_stop(is_error ? 1 : 0, code, length, is_error, quiet);
}

}  // namespace cafetto::frontend
