#include "os/source_lines.hpp"

#ifdef CAFETTO_BACKTRACE_HEADER
#include CAFETTO_BACKTRACE_HEADER

#include <cstdint>
#include <string_view>

#include "support/text.hpp"

namespace cafetto::os {
namespace {

void ignore_error(void* /*data*/, const char* /*message*/, int /*error*/) {}

// Fortran files have many suffixes, so rule out those of the runtime and the C libraries instead.
bool is_fortran_file(std::string_view file) {
  for (const std::string_view suffix : {".c", ".h", ".cpp", ".hpp", ".cc", ".tcc", ".S"}) {
    if (file.ends_with(suffix)) return false;
  }
  return file.find("/include/c++/") == std::string_view::npos;
}

int note_frame(void* result, std::uintptr_t /*pc*/, const char* file, int line,
               const char* /*function*/) {
  if (file == nullptr || line == 0 || !is_fortran_file(file)) return 0;
  *static_cast<std::string*>(result) = text(file, ":", line);
  return 1;
}

backtrace_state* debug_information() {
  static backtrace_state* const state = backtrace_create_state(nullptr, 1, ignore_error, nullptr);
  return state;
}

}  // namespace

std::string fortran_source_line() {
  std::string result;
  if (auto* state = debug_information())
    backtrace_full(state, 0, note_frame, ignore_error, &result);
  return result;
}

std::string fortran_source_line(const void* address) {
  std::string result;
  if (auto* state = debug_information()) {
    backtrace_pcinfo(state, reinterpret_cast<std::uintptr_t>(address) - 1, note_frame, ignore_error,
                     &result);
  }
  return result;
}

}  // namespace cafetto::os

#else

std::string cafetto::os::fortran_source_line() { return {}; }
std::string cafetto::os::fortran_source_line(const void* /*address*/) { return {}; }

#endif
