#include "node/supervisor.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>

#include "node/control_block.hpp"
#include "node/job_output.hpp"
#include "node/verdict.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/memory.hpp"
#include "os/signals.hpp"
#include "support/assert.hpp"
#include "support/settings.hpp"

namespace cafetto::node {
namespace {

class Supervisor {
 public:
  explicit Supervisor(const Launch& launch);
  int run();

 private:
  void start_images();
  void start_image(int index, const os::Cpus& cpus, int no_input);
  void wait_for_event();
  void take_signals();
  void reap();
  void judge(int index, int wait_status);
  void watch_for_errors();
  void finish();
  void fail(const Verdict& verdict);

  const Launch& launch_;
  int signals_;
  int object_;
  ControlBlock& control_;
  JobOutput output_;
  std::unordered_map<pid_t, int> running_;
  std::set<pid_t> inherited_ = os::present_children();
  std::optional<os::Clock::time_point> deadline_;  // set once the images have been told to end
  int debugged_ = static_cast<int>(number_setting(Setting::debug_image)) - 1;  // its index
  int fatal_signal_ = 0;
  Tally tally_;
};

Supervisor::Supervisor(const Launch& launch)
    : launch_(launch),
      signals_(os::open_signal_queue(
          {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGUSR1, SIGUSR2})),
      object_(os::create_shared_object()),
      control_(ControlBlock::create(object_, launch.image_count)) {
  control_.supervisor = getpid();
  control_.output_is_relayed = launch.image_count > 1 || flag_setting(Setting::tag_output);
  if (!control_.output_is_relayed) return;
  const auto count = static_cast<std::size_t>(launch.image_count);
  output_.open(count, flag_setting(Setting::tag_output));
  os::allow_descriptors(output_.relays.size() * count + 64);
}

int Supervisor::run() {
  os::adopt_orphans();
  start_images();
  for (watch_for_errors(); !running_.empty(); watch_for_errors()) wait_for_event();
  finish();
  if (fatal_signal_ != 0) os::die_by_signal(fatal_signal_);
  return control_.error_status != 0 ? control_.error_status.load()
                                    : tally_.status(launch_.image_count);
}

void Supervisor::start_images() {
  std::vector<os::Cpus> shares;
  if (flag_setting(Setting::pin)) shares = os::share_out(os::allowed_cores(), launch_.image_count);
  const int no_input = open("/dev/null", O_RDONLY | O_CLOEXEC);
  try {
    for (int index = 0; index < launch_.image_count && control_.error_status == 0; ++index) {
      start_image(index, shares.empty() ? os::Cpus{} : shares[static_cast<std::size_t>(index)],
                  no_input);
      take_signals();
    }
  } catch (const os::StartError& error) {
    fail({Verdict::Kind::error, error.status, error.what()});
  } catch (const std::exception& error) {
    fail({Verdict::Kind::error, 1, error.what()});
  }
  close(no_input);
}

void Supervisor::start_image(int index, const os::Cpus& cpus, int no_input) {
  std::vector<int> pipes;
  pipes.reserve(output_.relays.size());
  for (OutputRelay& relay : output_.relays)
    pipes.push_back(relay.add_pipe(static_cast<std::size_t>(index)));
  os::SpawnOptions options{
      .standard_descriptors = {index == 0 && debugged_ < 0 ? -1 : no_input,
                               pipes.empty() ? -1 : pipes.front(),
                               pipes.empty() ? -1 : pipes.back()},
      .extra_environment = {text(job_handle_variable, "=", object_, ":", index)},
      .cpus = cpus,
      .signal_when_orphaned = os::end_request_signal()};
  if (index == debugged_) options.standard_descriptors = {-1, -1, -1};
  running_[os::spawn(launch_.command, options)] = index;
  for (const int pipe : pipes) close(pipe);
}

void Supervisor::wait_for_event() {
  std::vector<pollfd> watched{{signals_, POLLIN, 0}};
  for (const OutputRelay& relay : output_.relays) relay.watch(watched);
  const bool timed = deadline_ || output_.holds_text();
  poll(watched.data(), watched.size(), timed ? JobOutput::tick_ms : -1);
  for (std::size_t i = 0; i < output_.relays.size(); ++i) {
    output_.relays[i].relay(&watched[1 + i * (watched.size() - 1) / output_.relays.size()]);
  }
  take_signals();
}

void Supervisor::take_signals() {
  while (const int signal = os::next_signal(signals_)) {
    if (signal == SIGCHLD) {
      reap();
    } else if (signal == SIGUSR1 || signal == SIGUSR2) {  // batch systems' warnings
      for (const auto& [pid, index] : running_) kill(pid, signal);
    } else if (control_.claim_error(128 + signal)) {
      fatal_signal_ = signal;
    }
  }
}

void Supervisor::reap() {
  int wait_status = 0;
  for (pid_t pid = 0; (pid = waitpid(-1, &wait_status, WNOHANG)) > 0;) {
    const auto image = running_.extract(pid);
    if (!image) continue;
    for (OutputRelay& relay : output_.relays)
      relay.catch_up(static_cast<std::size_t>(image.mapped()));
    judge(image.mapped(), wait_status);
  }
}

void Supervisor::judge(int index, int wait_status) {
  if (control_.error_status != 0) return;
  ImageRecord& record = control_.image(index);
  record.pid = -1;
  const Verdict verdict = judge_image(index + 1, wait_status, record.state);
  if (verdict.kind == Verdict::Kind::error) return fail(verdict);
  output_.announce(verdict.message);
  tally_.add(verdict);
  const bool has_stopped = verdict.kind == Verdict::Kind::stopped;
  control_.record_departure(index, has_stopped ? ImageState::stopped : ImageState::failed);
}

void Supervisor::watch_for_errors() {
  if (const std::optional<Verdict> failure = output_.failure()) fail(*failure);
  if (control_.error_status == 0) return;
  const bool is_new = !deadline_;
  if (is_new) deadline_ = os::Clock::now() + grace_period;
  if (!is_new && os::Clock::now() < *deadline_) return;
  for (const auto& [pid, index] : running_) {
    if (index != debugged_ || fatal_signal_ != 0) {
      kill(pid, is_new ? os::end_request_signal() : SIGKILL);
    } else if (const pid_t image = control_.image(index).pid; is_new && image > 0) {
      kill(image, os::end_request_signal());  // gdb holds it back for as long as the user likes
    }
  }
}

void Supervisor::finish() {
  CAFETTO_ASSERT(running_.empty());
  // Images that ran under a script have become our children, and are still flushing their files.
  for (int index = 0; deadline_ && index < launch_.image_count; ++index) {
    const pid_t pid = control_.image(index).pid;
    while (pid > 0 && waitpid(pid, nullptr, WNOHANG) == 0 && os::Clock::now() < *deadline_) {
      poll(nullptr, 0, 1);
    }
  }
  // After a normal end, commands that the program left running in the background go on.
  if (control_.error_status != 0 || tally_.anyone_killed()) os::kill_descendants(inherited_);
  for (OutputRelay& relay : output_.relays) relay.finish();
  watch_for_errors();
}

// Only the first error counts.
void Supervisor::fail(const Verdict& verdict) {
  if (control_.claim_error(verdict.status)) output_.announce(verdict.message);
}

}  // namespace

int supervise(const Launch& launch) {
  CAFETTO_ASSERT(launch.image_count >= 1);
  os::fill_standard_descriptors();
  export_terminal_setting();
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));  // if ignored, children leave no status
  if (number_setting(Setting::debug_image) != 0 && isatty(STDIN_FILENO) != 0) {
    static_cast<void>(std::signal(SIGINT, SIG_IGN));  // Ctrl-C is for gdb
  }
  return Supervisor(launch).run();
}

}  // namespace cafetto::node
