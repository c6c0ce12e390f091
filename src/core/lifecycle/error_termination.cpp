#include "core/lifecycle/error_termination.hpp"

#include <csignal>
#include <cstdlib>
#include <thread>

#include "core/coordination/segment.hpp"
#include "core/job/job.hpp"
#include "core/job/observer.hpp"
#include "core/lifecycle/debugger.hpp"
#include "core/lifecycle/output_forwarding.hpp"
#include "core/lifecycle/termination.hpp"
#include "network/endpoint.hpp"
#include "network/losses.hpp"
#include "node/ending.hpp"
#include "node/shepherd_link.hpp"
#include "os/error.hpp"
#include "os/process.hpp"
#include "os/signals.hpp"
#include "os/source_lines.hpp"
#include "support/text.hpp"

namespace cafetto::core {
namespace {

using namespace std::chrono_literals;
using node::here;

// Error termination across nodes. Reports go to the first survivor, which prints the first and
// starts a notice that every image passes on. Whoever hears of no printed report prints its own.
struct ErrorState {
  std::set<pid_t> inherited = os::present_children();
  std::string own_report;
  bool reported = false;
  std::atomic<bool> notified = false;
  std::atomic<bool> printed = false;
};
ErrorState* error = nullptr;

struct Notice {
  int status;
  int printed;
};

void on_notice(int /*sender*/, Reader& payload);

void spread(const Notice& notice) {
  error->printed = notice.printed != 0;
  error->notified = true;
  for (int distance = 1; distance < job.size; distance *= 2) {
    network::send(network::next_survivor((job.rank + distance) % job.size), Effect::none, on_notice,
                  notice);
  }
  node::request_end(notice.status);
}

void on_notice(int /*sender*/, Reader& payload) {
  if (!error->notified) spread(payload.read<Notice>());
}

void on_report(int /*sender*/, Reader& payload) {
  if (error->notified) return;
  const int status = payload.read<int>();
  const std::string_view report = payload.read_text();
  os::write_all(STDERR_FILENO, report);
  spread({status, report.empty() ? 0 : 1});
}

void report_error(int status, std::string_view report) {
  error->reported = true;
  node::tell_shepherd_of_error();
  if (!job.spans_nodes || transport_closed) {
    os::write_all(STDERR_FILENO, report);
    node::request_end(status);
    return;
  }
  error->own_report = report;
  Buffer message;
  message.write(status);
  message.write_text(report);
  for (int tries = 0; tries < 100 && !network::send_unless_busy(network::next_survivor(0),
                                                                on_report, message.bytes());
       ++tries) {
    std::this_thread::sleep_for(1ms);
  }
}

template <class Condition>
void serve_until(Condition condition, os::Clock::duration limit) {
  const auto deadline = os::Clock::now() + limit;
  while (!condition() && os::Clock::now() < deadline) {
    if (!network::poll()) std::this_thread::sleep_for(100us);
  }
}

// Also catches what bypasses us: runtime errors, crashes, and calls of exit().
void on_exit_without_supervisor(int status, void* /*unused*/) {
  if (here.forked) return;
  if (status == 0 && here.control->error_status == 0) return end_program();
  node::note_exit_under_way();
  if (departed && here.control->error_status == 0 && transport_closed) return;  // a stop code
  const int signal = node::ending_signal();
  if (node::has_shepherd() && signal != 0 && signal != os::end_request_signal() &&
      here.control->error_status == 0) {  // cafrun decides what that signal means for the others
    if (job.spans_nodes) network::halt_endpoint();
    return abandon_output_forwarding();
  }
  const bool is_news = here.control->claim_error(status);
  const bool is_ours = is_news || node::has_claimed_error();
  const bool can_communicate = !node::Uninterruptible::applies();
  if (is_ours && !error->reported && can_communicate) {
    const std::string report =
        text("cafetto: image ", job.rank + 1, " exited with status ", status & 0xFF, "\n");
    report_error(here.control->error_status, is_news && signal == 0 ? report : "");
  }
  if (os::present_children() != error->inherited) os::kill_descendants(error->inherited);
  if (job.spans_nodes && can_communicate) {
    // Launchers follow SIGTERM with SIGKILL after a second, and the files are not flushed yet.
    serve_until([] { return error->notified.load(); }, error->own_report.empty() ? 400ms : 2s);
    serve_until([] { return false; }, 20ms);  // for output that is on its way
    serve_until(network::has_sent_all, 200ms);
  }
  if (job.spans_nodes) network::halt_endpoint();
  if (!error->printed) os::write_all(STDERR_FILENO, error->own_report);
  if (!error->notified && is_ours) node::request_end(status);
  abandon_output_forwarding();
}

// Gives the others time to stop using MPI before its connections break, and to flush their files
// before srun, if it is set to, kills them.
void leave_together(int /*status*/) {
  const bool breaks_mpi = job.spans_nodes && !transport_closed && here.control->error_status != 0;
  if (breaks_mpi || !node::has_shepherd()) std::this_thread::sleep_for(300ms);
}

// mpiexec kills all processes when one exits with an error, and takes its status from that one.
// So the image that began the error gives the others time to flush their files, and goes first.
void leave_in_turn(int status) {
  static_cast<void>(std::signal(SIGTERM, SIG_DFL));
  const bool goes_first = error->reported || transport_closed;
  std::this_thread::sleep_for(goes_first ? 300ms : 3s);
  if (!transport_closed && !node::Uninterruptible::applies()) job.transport->abort(status);
}

std::string fault_report(std::string_view operation, std::string_view cause,
                         const std::string& line) {
  return text("cafetto: image ", job.rank + 1, ": ", operation, line.empty() ? "" : " at ", line,
              ": ", cause, "\n");
}

}  // namespace

void error_stop(int status, std::string_view report) {
  if (observer != nullptr) observer->before_error_termination();
  cafetto_error_termination();
  node::end_job(status, report);
}

void end_job_with_fault(std::string_view operation, std::string_view cause) {
  error_stop(EXIT_FAILURE, fault_report(operation, cause, os::fortran_source_line()));
}

void report_late_fault(std::string_view operation, std::string_view cause, const void* call_site) {
  if (here.control->error_status != 0) return;
  // Finding the line is slow, and after the claim another image's exit may end this one.
  const std::string report = fault_report(operation, cause, os::fortran_source_line(call_site));
  if (!here.control->claim_error(EXIT_FAILURE)) return;
  report_error(EXIT_FAILURE, report);
  node::request_end(EXIT_FAILURE);
}

void start_unsupervised_termination(bool faces_mpiexec) {
  error = new ErrorState;
  node::end_without_supervisor(report_error, faces_mpiexec ? leave_in_turn : leave_together);
  on_exit(on_exit_without_supervisor, nullptr);
}

void end_job_for_transport(const char* cause) {
  transport_closed = true;
  node::end_job(EXIT_FAILURE, text("cafetto: image ", job.rank + 1, ": ", cause, "\n"));
}

void end_job_from_handler(std::string_view cause) {
  if (!here.control->claim_error(EXIT_FAILURE)) return;
  // Printed here, since the network is in doubt.
  os::print_notice(text("image ", job.rank + 1, ": ", cause));
  report_error(EXIT_FAILURE, "");
  node::request_end(EXIT_FAILURE);
}

void end_job_for_message(int sender, const char* flaw) {
  const std::string source = sender < 0 ? "another node" : text("image ", sender + 1);
  end_job_from_handler(text("receiving from ", source, ": ", flaw));
}

void end_job_for_silence(int rank, long seconds) {
  end_job_from_handler(
      text("image ", rank + 1, " has not answered for ", seconds,
           " s: it is dead, or the link to it is cut (see CAFETTO_NETWORK_TIMEOUT)"));
}

}  // namespace cafetto::core
