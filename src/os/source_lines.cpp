#include "os/source_lines.hpp"

#ifdef CAFETTO_BACKTRACE_HEADER
#include CAFETTO_BACKTRACE_HEADER

#include <link.h>

#include <cstdint>
#include <string_view>

#include "support/compiler_libraries.hpp"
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
               const char* function) {
  if (file == nullptr || line == 0 || !is_fortran_file(file)) return 0;
  *static_cast<SourcePlace*>(result) = {file, line, function == nullptr ? "" : function};
  return 1;
}

constinit thread_local bool is_reading_debug_information = false;

// libbacktrace reads every module when it is first asked.
backtrace_state* debug_information() {
  static backtrace_state* const state = [] {
    backtrace_state* created = backtrace_create_state(nullptr, 1, ignore_error, nullptr);
    SourcePlace unused;
    is_reading_debug_information = true;
    if (created != nullptr) backtrace_pcinfo(created, 0, note_frame, ignore_error, &unused);
    is_reading_debug_information = false;
    return created;
  }();
  return state;
}

std::string line_of(const SourcePlace& place) {
  return place.file.empty() ? "" : text(place.file, ":", place.line);
}

}  // namespace

using ModuleVisitor = int (*)(dl_phdr_info*, std::size_t, void*);
extern "C" int __real_dl_iterate_phdr(ModuleVisitor visit, void* data);

// Hides the system's libraries from libbacktrace. They hold no Fortran source, and where their
// debug information is installed, unpacking it takes longer than many a job.
extern "C" int __wrap_dl_iterate_phdr(ModuleVisitor visit, void* data) {
  if (!is_reading_debug_information) return __real_dl_iterate_phdr(visit, data);
  std::pair original(visit, data);
  const auto filter = [](dl_phdr_info* module, std::size_t size, void* context) {
    const std::string_view path = module->dlpi_name;
    const std::string_view name = path.substr(path.rfind('/') + 1);
    if (is_compiler_library(name)) return 0;
    for (const char* prefix :
         {"ld-", "libc.", "libm.", "libmvec.", "libgcc_s.", "libgomp.", "libquadmath.",
          "libstdc++.", "libasan.", "libubsan.", "libcafetto-", "libcafetto."}) {
      if (name.starts_with(prefix)) return 0;
    }
    if (is_compiler_library(name)) return 0;
    const auto [next, its_data] = *static_cast<decltype(original)*>(context);
    return next(module, size, its_data);
  };
  return __real_dl_iterate_phdr(filter, &original);
}

std::string fortran_source_line() {
  SourcePlace place;
  if (auto* state = debug_information()) backtrace_full(state, 0, note_frame, ignore_error, &place);
  return line_of(place);
}

SourcePlace fortran_source_place(const void* address) {
  SourcePlace place;
  if (auto* state = debug_information()) {
    backtrace_pcinfo(state, reinterpret_cast<std::uintptr_t>(address) - 1, note_frame, ignore_error,
                     &place);
  }
  return place;
}

std::string fortran_source_line(const void* address) {
  return line_of(fortran_source_place(address));
}

}  // namespace cafetto::os

#else

namespace cafetto::os {

std::string fortran_source_line() { return {}; }
SourcePlace fortran_source_place(const void* /*address*/) { return {}; }
std::string fortran_source_line(const void* /*address*/) { return {}; }

}  // namespace cafetto::os

#endif
