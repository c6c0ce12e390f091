#include "core/lifecycle/termination.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/coordination/segment.hpp"
#include "core/coordination/team_link.hpp"
#include "core/job/deadlock.hpp"
#include "core/job/departures.hpp"
#include "core/job/observer.hpp"
#include "core/job/stall_survey.hpp"
#include "core/lifecycle/killed_images.hpp"
#include "core/lifecycle/output_forwarding.hpp"
#include "network/shutdown.hpp"
#include "node/ending.hpp"
#include "node/shepherd_link.hpp"
#include "os/error.hpp"
#include "support/text.hpp"

namespace cafetto::core {
namespace {

using node::here;

// Returns true if every image has failed.
bool close_transport(ImageState own_state) {
  if (job.transport == nullptr || std::exchange(transport_closed, true)) return false;
  const node::Uninterruptible scope;
  std::vector<ImageState> states(static_cast<std::size_t>(job.size));
  if (anyone_killed()) {
    for (int rank = 0; rank < job.size; ++rank)
      states[static_cast<std::size_t>(rank)] = state_of(rank);
  } else {
    node::tell_shepherd(node::Membership::closing);
    job.transport->allgather(&own_state, states.data(), sizeof own_state);
    job.transport->close();
  }
  return std::ranges::count(states, ImageState::failed) == job.size;
}

// For a job on one node.
void leave_node(bool waits) {
  if (waits) {
    node::wait_until(
        here.control->end_waiters, [] { return here.control->departures == here.size; },
        node::Awaiting::reply);
  }
  if (observer == nullptr) return;
  // The observer may call image 1, which must stay until all have done so. Nothing wakes us for an
  // image that is killed after its departure; the waiter's next timed check finds that.
  observer->before_disconnection();
  here.own_record().has_made_last_call = true;
  node::WaitQueue& first_waiters = here.record(0).own_waiters;
  first_waiters.wake_after_seq_cst_write();
  for (int index = 1; waits && here.index == 0 && index < here.size; ++index) {
    const node::ImageRecord& other = here.record(index);
    node::wait_until(
        first_waiters, [&] { return other.has_made_last_call || other.pid < 0; },
        node::Awaiting::reply);
  }
}

// Returns true if the job must not exit with 0: every image has failed, or checking found errors.
bool depart(ImageState state) {
  if (!job.started || here.forked || std::exchange(departed, true)) return false;
  if (observer != nullptr) observer->before_departure(state == ImageState::failed);
  finish_output_forwarding();
  node::order_output();
  // Whoever hears of the departure must find all that this image sent already there.
  if (job.spans_nodes) {
    network::confirm(Effect::none);
    network::await_all_clears(network::no_rank);
  }
  here.control->record_departure(here.index, state);
  if (job.spans_nodes) {
    TeamLink::announce_departure(state);
    network::wait_for_all_images(watch_others_for_deadlock);
    end_survey();
    TeamLink::stop_passing_on_news();
    if (observer != nullptr) observer->before_disconnection();
    network::drain();
  } else {
    leave_node(state == ImageState::stopped || job.transport != nullptr);
  }
  if (observer != nullptr) observer->after_departure();
  const bool all_failed = close_transport(state) || (state == ImageState::failed && job.size == 1);
  return all_failed || (observer != nullptr && observer->found_errors());
}

}  // namespace

int stop_image(int status) {
  const bool unsuccessful = depart(ImageState::stopped);
  return unsuccessful && (status & 0xFF) == 0 ? EXIT_FAILURE : status;
}

void end_program() {
  if (const int status = stop_image(EXIT_SUCCESS)) node::exit_image(status);
}

void fail_image() {
  os::print_notice(text("image ", job.rank + 1, " has failed: it executed FAIL IMAGE"));
  node::note_output();
  node::exit_image(depart(ImageState::failed) ? EXIT_FAILURE : EXIT_SUCCESS);
}

// Images on one node do not need the transport again. Others cannot go on without it.
void close_transport_early() {
  if (job.spans_nodes) {
    depart(ImageState::stopped);
  } else {
    close_transport(ImageState::running);
  }
}

}  // namespace cafetto::core
