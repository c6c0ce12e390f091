#include "network/profiling_tool.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "os/modules.hpp"

namespace cafetto::network {
namespace {

bool calls_tool = false;

const void* module_of(const void* symbol) {
  Dl_info module{};
  return dladdr(symbol, &module) == 0 ? nullptr : module.dli_fbase;
}

void* unless_ours_or_mpis(void* function) {
  const void* module = module_of(function);
  const bool is_known = module == module_of(&calls_tool) ||
                        module == module_of(os::global_symbol("PMPI_Query_thread"));
  return is_known ? nullptr : function;
}

void* tool_function(const char* name) {
  void* preloaded = preloaded_tool_function(name);
  return preloaded != nullptr ? preloaded : hidden_tool_function(name);
}

// Rather than only through a preloaded tool. A library's handle searches all that it needs.
bool executable_needs_mpi() {
  const auto leads_to_mpi = [](const std::string& library) {
    void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    return handle != nullptr && dlsym(handle, "PMPI_Query_thread") != nullptr;
  };
  return std::ranges::any_of(os::loaded_modules().front().needed, leads_to_mpi);
}

void start_tool() {
  calls_tool = true;
  if (void* with_threads = tool_function("MPI_Init_thread")) {
    int level = 0;
    reinterpret_cast<int (*)(int*)>(os::global_symbol("PMPI_Query_thread"))(&level);
    reinterpret_cast<int (*)(int*, char***, int, int*)>(with_threads)(nullptr, nullptr, level,
                                                                      &level);
  } else if (void* plain = tool_function("MPI_Init")) {
    reinterpret_cast<int (*)(int*, char***)>(plain)(nullptr, nullptr);
  }
  calls_tool = false;
}

void end_tool() {
  calls_tool = true;
  if (void* finalize = tool_function("MPI_Finalize")) reinterpret_cast<int (*)()>(finalize)();
  calls_tool = false;
}

void leave_tool_alone() {}

}  // namespace

void provide_for_profiling_tool(transport::Options& options) {
  const bool has_tool =
      std::ranges::any_of(std::array{"MPI_Init", "MPI_Init_thread", "MPI_Finalize"}, tool_function);
  options.hides_calls = has_tool && executable_needs_mpi();
  options.after_mpi_start = options.hides_calls ? leave_tool_alone : start_tool;
  options.before_mpi_end = options.hides_calls ? leave_tool_alone : end_tool;
}

bool is_calling_profiling_tool() { return calls_tool; }

void* preloaded_tool_function(const char* name) {
  return unless_ours_or_mpis(os::global_symbol(name));
}

void* hidden_tool_function(const char* name) {
  return unless_ours_or_mpis(os::overridden_symbol(name));
}

}  // namespace cafetto::network
