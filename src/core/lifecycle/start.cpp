#include "core/lifecycle/start.hpp"

#include <unistd.h>

#include <cfenv>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "core/coordination/sync_images.hpp"
#include "core/coordination/team.hpp"
#include "core/data/coarray.hpp"
#include "core/data/read_ahead.hpp"
#include "core/job/deadlock.hpp"
#include "core/job/departures.hpp"
#include "core/job/direct_access.hpp"
#include "core/job/observer.hpp"
#include "core/job/remote.hpp"
#include "core/lifecycle/debugger.hpp"
#include "core/lifecycle/error_tagging.hpp"
#include "core/lifecycle/error_termination.hpp"
#include "core/lifecycle/killed_images.hpp"
#include "core/lifecycle/output_forwarding.hpp"
#include "core/lifecycle/termination.hpp"
#include "network/endpoint.hpp"
#include "network/helper_thread.hpp"
#include "network/placement.hpp"
#include "network/plugins.hpp"
#include "node/ending.hpp"
#include "node/lifelines.hpp"
#include "node/local_heap.hpp"
#include "node/mailbox.hpp"
#include "node/shared_malloc.hpp"
#include "node/shared_tables.hpp"
#include "node/shepherd_link.hpp"
#include "node/supervisor.hpp"
#include "node/wait.hpp"
#include "os/error.hpp"
#include "os/modules.hpp"
#include "os/signals.hpp"
#include "os/valgrind.hpp"
#include "support/settings.hpp"

namespace cafetto::core {

namespace {

using network::Placement;
using node::here;

constinit bool faces_mpiexec = false;  // with no shepherd between, and not srun
node::Arena* coarray_arena = nullptr;
node::Arena* heap_arena = nullptr;

bool keep_house() {
  end_direct_access_after_failure();
  return coarray_arena->promote_to_huge_pages() || heap_arena->promote_to_huge_pages();
}

bool serve_node_and_network() {
  const bool served = node::serve_mailbox();
  return network::poll() || served;
}

void warn_of_unknown_settings(bool aloud) {
  for (const std::string& warning : check_settings()) {
    if (aloud) os::print_notice(warning);
  }
}

Placement single_node_placement() {
  const auto size = static_cast<std::size_t>(here.size);
  Placement placement{std::vector<int>(size), std::vector<int>(size), {}, here.control->seed};
  std::iota(placement.indices.begin(), placement.indices.end(), 0);
  for (const int index : placement.indices) {
    placement.coarray_bases.push_back(here.coarray_region(index).start);
  }
  job.rank = here.index;
  return placement;
}

// Returns only if the job has a single image.
void launch_own_images(int default_count) {
  const int count = requested_image_count().value_or(default_count);
  os::Command self = os::own_command();
  if (count > 1) os::extend_valgrind_to_children();
  const network::MpiFamily* mpi = network::programs_mpi();
  if ((mpi != nullptr && mpi->is_built()) || number_setting(Setting::images_per_node) != 0) {
    const std::filesystem::path tools = os::own_library_folder() / CAFETTO_LIB_TO_BIN;
    // It has the longer name beside an OpenCoarrays.
    os::Command cafrun{tools / (exists(tools / "cafetto-cafrun") ? "cafetto-cafrun" : "cafrun"),
                       {"cafrun", "-n", text(count), "--", self.program}};
    cafrun.arguments.insert(cafrun.arguments.end(), self.arguments.begin() + 1,
                            self.arguments.end());
    os::execute(cafrun);
  }
  warn_of_unknown_settings(true);
  // No exit handlers: this process has run only part of the program's constructors.
  const bool needs_supervisor =
      count > 1 || flag_setting(Setting::tag_output) || number_setting(Setting::debug_image) != 0;
  if (needs_supervisor) _exit(node::supervise({.command = std::move(self), .image_count = count}));
  node::run_alone();
}

// The one task of `srun -n 1` needs no MPI, and may be asked to start more images.
bool is_lone_task(const network::Launcher& launcher) {
  return launcher.family == nullptr && launcher.size == 1 &&
         (network::programs_mpi() == nullptr || requested_image_count().value_or(1) > 1);
}

Placement join_job() {
  const char* variable = std::getenv(job_handle_variable);
  const std::string handle = variable == nullptr ? "" : variable;
  if (handle.find(':') != std::string::npos) {
    node::join_supervised_job(handle);
    return single_node_placement();
  }
  const std::optional<network::Launcher> launcher = network::find_launcher();
  if (launcher && !is_lone_task(*launcher)) {
    node::greet_shepherd(handle);
    faces_mpiexec = launcher->family != nullptr && !node::has_shepherd();
    const bool dies_of_user_signal = os::has_default_action(SIGUSR1);
    job.transport = &network::open_transport(
        *launcher,
        {network::programs_mpi() != nullptr, end_job_for_transport, close_transport_early});
    // MPICH takes it for news of failures from Hydra, which a shepherd never causes.
    if (node::has_shepherd() && dies_of_user_signal)
      static_cast<void>(std::signal(SIGUSR1, SIG_DFL));
    job.rank = job.transport->rank();
    warn_of_unknown_settings(job.rank == 0 && !node::has_shepherd());  // else cafrun has warned
    return network::join_nodes(*job.transport);
  }
  launch_own_images(launcher ? 1 : os::usable_core_count());
  return single_node_placement();
}

// The heap comes first, since the tables go there.
void adopt(const Placement& placement) {
  heap_arena = &node::start_local_heap();
  job.spans_nodes = placement.spans_nodes;
  job.size = static_cast<int>(placement.leaders.size());
  job.seed = placement.seed;
  job.node_leaders = node::share_table(placement.leaders).data();
  job.node_indices = node::share_table(placement.indices).data();
  job.coarray_bases = node::share_table(placement.coarray_bases).data();
  job.started = true;
}

void on_killed(int index) {
  int rank = 0;
  while (!is_on_node(rank) || job.node_indices[rank] != index) ++rank;
  const bool is_news = here.record(index).pid.exchange(-1) > 0;
  // Whoever departs after that exchange finds it, and leaves the transport open.
  if (is_news &&
      (transport_closed || (!job.spans_nodes && here.control->departures == here.size))) {
    end_job_from_handler(text("image ", rank + 1, " is dead, and MPI cannot end without it"));
  } else {
    note_killed(rank);
  }
}

}  // namespace

void start_core(const Placement& placement) {
  adopt(placement);
  node::configure_waiting(job.spans_nodes ? serve_node_and_network : node::serve_mailbox,
                          watch_for_deadlock, job.spans_nodes);
  if (job.spans_nodes) {
    network::start_endpoint(*job.transport,
                            {end_job_for_message, note_lost, end_job_for_broken_promise});
  }
  coarray_arena = &start_coarray_heap();
  start_departures();
  observer = make_observer();
  start_initial_team();
  start_image_synchronization();
}

void start() {
  // STOP reports the exceptions that signal, and those of other libraries' start-up are not the
  // program's.
  std::fexcept_t exceptions{};
  std::fegetexceptflag(&exceptions, FE_ALL_EXCEPT);
  try {
    enter_debugger_if_asked();
    const Placement placement = join_job();
    network::mark_launch_as_taken();
    node::handle_end_requests(job.rank + 1);
    node::handle_crashes();
    start_core(placement);
    node::start_shared_malloc(*heap_arena, *coarray_arena);
    if (job.transport != nullptr) {
      const bool tagged = flag_setting(Setting::tag_output);
      if (tagged) start_error_tagging();
      start_unsupervised_termination(faces_mpiexec);
      if (job.size > 1 || tagged) start_output_forwarding();
    }
    // From here on, other images' requests may run.
    node::start_service(run_requested_procedure, keep_house);
    if (job.spans_nodes && network::programs_mpi() == nullptr) allow_read_ahead();
    if (job.spans_nodes) network::start_helper_thread(watched_image, end_job_for_silence);
    if (job.transport != nullptr) node::watch_lifelines(on_killed);
    node::tell_shepherd(node::Membership::joined);
  } catch (const std::exception& error) {
    node::end_job(EXIT_FAILURE, text("cafetto: ", error.what(), "\n"));
  }
  std::fesetexceptflag(&exceptions, FE_ALL_EXCEPT);
}

}  // namespace cafetto::core
