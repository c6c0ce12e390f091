// What start.c calls for each executable and shared library with translated code.
#include <algorithm>
#include <cstdlib>

#include "api/allocatables.hpp"
#include "core/termination.hpp"

namespace cafetto::api {
namespace {

// A main program in C, or one without coarrays, just returns.
void end_at_exit(int status, void* /*unused*/) {
  if (status == 0 && node::here.control->error_status == 0) core::end_program();
}

}  // namespace

CAFETTO_EXPORT void cafetto_start(const void* static_variable) {
  if (node::here.forked) return;
  statement("start-up", {}, [&] {
    if (core::symmetric_passage(job.rank, address_of(static_variable)).range.size != 0) return;
    if (core::static_segments == nullptr) {
      start_allocatables();
      on_exit(end_at_exit, nullptr);
    }
    for (const os::Module& module : os::loaded_modules()) {
      if (module.range.contains(static_variable))
        std::ranges::for_each(module.writable, core::share_static_data);
    }
  });
}

}  // namespace cafetto::api
