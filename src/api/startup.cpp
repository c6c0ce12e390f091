// The start of translated code, and what a compiler's run-time library tells of itself.
#include <algorithm>
#include <cstdlib>

#include "api/adapter.hpp"
#include "api/allocatables.hpp"
#include "core/lifecycle/static_sharing.hpp"
#include "core/lifecycle/termination.hpp"
#include "node/ending.hpp"
#include "node/shared_malloc.hpp"

namespace cafetto::api {
namespace {

// A main program in C, or one without coarrays, just returns.
void end_at_exit(int status, void* /*unused*/) {
  if (status == 0 && node::here.control->error_status == 0) core::end_program();
}

}  // namespace

CAFETTO_EXPORT bool cafetto_output_is_shared() { return job.size > 1; }
CAFETTO_EXPORT void cafetto_note_output() { node::note_output(); }
CAFETTO_EXPORT void cafetto_handle_crashes() { node::handle_crashes(); }

CAFETTO_EXPORT void cafetto_run_command(void (*run)(void* context), void* context) {
  const node::ForkToExecute scope;
  run(context);
  node::note_output();
}

CAFETTO_EXPORT void cafetto_start(const void* static_variable) {
  if (node::here.forked) return;
  begin_translated_route();
  statement("start-up", {}, [&] {
    if (core::static_segment_at(address_of(static_variable)) != nullptr) return;
    if (core::static_segments == nullptr) {
      start_allocatables();
      on_exit(end_at_exit, nullptr);
    }
    std::ranges::for_each(os::module_holding(static_variable).writable, core::share_static_data);
  });
}

}  // namespace cafetto::api
