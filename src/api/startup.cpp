// What the objects that are linked into a translated program call, and a main program in C.
#include <algorithm>
#include <cstdlib>

#include "api/allocatables.hpp"
#include "core/lifecycle/static_sharing.hpp"
#include "core/lifecycle/termination.hpp"

namespace cafetto::api {
namespace {

// A main program in C, or one without coarrays, just returns.
void end_at_exit(int status, void* /*unused*/) {
  if (status == 0 && node::here.control->error_status == 0) core::end_program();
}

}  // namespace

// Both the start and the end would also come by themselves.
CAFETTO_EXPORT void _gfortran_caf_init(int* /*argc*/, char*** /*argv*/) { core::ensure_started(); }
CAFETTO_EXPORT void _gfortran_caf_finalize() { statement("END PROGRAM", {}, core::end_program); }

CAFETTO_EXPORT bool cafetto_output_is_shared() { return job.size > 1; }
CAFETTO_EXPORT void cafetto_note_output() { node::note_output(); }

CAFETTO_EXPORT void cafetto_start(const void* static_variable) {
  if (node::here.forked) return;
  statement("start-up", {}, [&] {
    if (core::static_segment_at(address_of(static_variable)) != nullptr) return;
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
