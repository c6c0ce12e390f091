#include "core/job.hpp"

#include <cstdlib>

#include "core/coarray.hpp"
#include "core/error.hpp"
#include "core/remote.hpp"
#include "core/sync.hpp"
#include "core/team.hpp"
#include "node/ending.hpp"
#include "node/local_heap.hpp"
#include "node/mailbox.hpp"
#include "node/node.hpp"
#include "node/output_order.hpp"
#include "node/shared_malloc.hpp"
#include "node/wait.hpp"
#include "os/error.hpp"
#include "os/source_lines.hpp"

namespace cafetto::core {

constinit Job job;

namespace {

using node::here;

node::Arena* coarray_arena = nullptr;
node::Arena* heap_arena = nullptr;

bool promote_to_huge_pages() {
  return coarray_arena->promote_to_huge_pages() || heap_arena->promote_to_huge_pages();
}

}  // namespace

void start() {
  try {
    node::attach();
    job = {.started = true, .rank = here.index, .size = here.size, .seed = here.control->seed};
    node::handle_end_requests(job.rank + 1);
    node::handle_crashes();
    node::configure_waiting(node::serve_mailbox);
    coarray_arena = &start_coarray_heap();
    heap_arena = &node::start_local_heap();
    start_initial_team();
    start_image_synchronization();
    node::start_shared_malloc(*heap_arena, *coarray_arena);
    node::start_service(run_requested_procedure, promote_to_huge_pages);
  } catch (const std::exception& error) {
    node::end_job(EXIT_FAILURE, text("cafetto: ", error.what(), "\n"));
  }
}

void raise_departed(int rank) {
  if (state_of(rank) == ImageState::failed) {
    raise(Condition::failed_image, "image ", rank + 1, " has failed");
  }
  raise(Condition::stopped_image, "image ", rank + 1, " has stopped");
}

void stop_image() {
  if (!job.started || here.forked) return;
  node::order_output();
  node::ControlBlock& control = *here.control;
  control.record_departure(here.index, ImageState::stopped);
  node::wait_until(
      control.end_bell, [&] { return control.departures == here.size; }, node::Awaiting::reply);
}

void fail_image() {
  os::print_notice(text("image ", job.rank + 1, " has failed: it executed FAIL IMAGE"));
  node::wait_for_output_relay();
  if (!here.forked) here.control->record_departure(here.index, ImageState::failed);
  node::exit_image(job.size == 1 ? EXIT_FAILURE : EXIT_SUCCESS);
}

void end_job_with_fault(std::string_view operation, std::string_view cause) {
  const std::string line = os::fortran_source_line();
  node::end_job(EXIT_FAILURE, text("cafetto: image ", job.rank + 1, ": ", operation,
                                   line.empty() ? "" : " at ", line, ": ", cause, "\n"));
}

}  // namespace cafetto::core
