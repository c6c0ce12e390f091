#include "os/source_lines.hpp"

#ifdef CAFETTO_HAS_BACKTRACE

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <charconv>
#include <cstdint>
#include <string_view>

#include "os/process.hpp"
#include "support/compiler_libraries.hpp"
#include "support/text.hpp"

// Of libbacktrace, whose header most installations of GCC leave out.
extern "C" {
struct backtrace_state;
using OnFrame = int(void* data, std::uintptr_t pc, const char* file, int line,
                    const char* function);
using OnError = void(void* data, const char* message, int error);
backtrace_state* backtrace_create_state(const char* program, int threaded, OnError*, void* data);
int backtrace_full(backtrace_state* state, int skip, OnFrame*, OnError*, void* data);
int backtrace_pcinfo(backtrace_state* state, std::uintptr_t pc, OnFrame*, OnError*, void* data);
}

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

std::string full_source_path(const void* address, const std::string& file) {
  if (file.empty() || file.starts_with('/')) return file;
  Dl_info symbol{};
  link_map* module = nullptr;
  if (dladdr1(address, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) return {};
  const std::string object =
      *module->l_name != 0 ? module->l_name : text("/proc/", getpid(), "/exe");
  std::array<char, 20> offset{};
  std::to_chars(offset.data(), offset.data() + offset.size(),
                reinterpret_cast<std::uintptr_t>(address) - 1 - module->l_addr, 16);
  try {
    const std::string answer = output_of({"addr2line", {"addr2line", "-e", object, offset.data()}});
    return answer.starts_with('/') ? answer.substr(0, answer.rfind(':')) : "";
  } catch (const StartError&) {
    return {};
  }
}

}  // namespace cafetto::os

#else

namespace cafetto::os {

std::string fortran_source_line() { return {}; }
SourcePlace fortran_source_place(const void* /*address*/) { return {}; }
std::string fortran_source_line(const void* /*address*/) { return {}; }
std::string full_source_path(const void* /*address*/, const std::string& file) { return file; }

}  // namespace cafetto::os

#endif
