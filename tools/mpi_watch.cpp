#include "mpi_watch.hpp"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include "input_relay.hpp"
#include "node/job_output.hpp"
#include "node/verdict.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/futex.hpp"
#include "os/process.hpp"
#include "os/signals.hpp"
#include "shepherd_protocol.hpp"
#include "support/assert.hpp"
#include "support/settings.hpp"

namespace cafetto::tools {
namespace {

using namespace std::chrono_literals;
using node::Verdict;

// How long an ending job may be silent. Open MPI's launcher would wait for a lost host for ever.
constexpr auto time_to_end = 4s;

class MpiWatch {
 public:
  MpiWatch(const network::MpiFamily& family, int image_count);
  int run(Arguments launcher, const Arguments& command);

 private:
  void start_launcher(Arguments words, const Arguments& command);
  void wait_for_event();
  void take_signals();
  void read_reports();
  void take(const Report& report);
  void take_end(int image, const ImageEnd& end);
  void fail(const Verdict& verdict);
  void overrule(const Verdict& verdict);
  void send_signals();
  void suspend();
  [[nodiscard]] bool has_waited_enough() const;

  int image_count_;
  Carriers carriers_;
  int signals_;
  std::set<pid_t> inherited_ = os::present_children();
  node::JobOutput output_;
  InputSender input_;
  pid_t launcher_ = -1;
  std::optional<int> launcher_status_;
  int reports_ = -1;
  std::string unread_;
  os::Clock::time_point last_heard_;

  int ready_ = 0;  // these count shepherds
  int paused_ = 0;
  int ended_ = 0;
  std::set<int> ending_;  // ranks that have been told to end, and have not
  bool anyone_joining_ = false;
  bool anyone_closing_ = false;
  int absent_image_ = 0;  // one that has ended without joining

  std::vector<int> due_signals_;  // for the shepherds, once all are ready
  bool is_pausing_ = false;
  bool has_dismissed_ = false;
  bool has_aborted_launch_ = false;
  bool was_interrupted_ = false;  // the launcher is ending the job, and gives the status
  bool is_debugged_ = number_setting(Setting::debug_image) != 0;
  node::Tally tally_;
  int error_status_ = 0;
  bool error_is_hearsay_ = false;  // the images' status 1, which may be a mere consequence
  int fatal_signal_ = 0;
};

MpiWatch::MpiWatch(const network::MpiFamily& family, int image_count)
    : image_count_(image_count),
      carriers_(carriers_of(family)),
      signals_(os::open_signal_queue(
          {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGUSR1, SIGUSR2, SIGTSTP})) {
  output_.open(static_cast<std::size_t>(image_count), false);  // the images tag their own lines
}

int MpiWatch::run(Arguments launcher, const Arguments& command) {
  start_launcher(std::move(launcher), command);
  try {
    while (!launcher_status_ && !has_waited_enough()) wait_for_event();
    while (os::unread_bytes(reports_) != 0) read_reports();
  } catch (const std::exception& error) {
    fail({Verdict::Kind::error, 1, error.what()});
  }
  if (!launcher_status_) os::kill_descendants(inherited_);
  if (!unread_.empty()) output_.relays.back().announce(unread_ + '\n');
  for (node::OutputRelay& relay : output_.relays) relay.finish();
  if (const std::optional<Verdict> failure = output_.failure()) fail(*failure);
  take_signals();
  if (was_interrupted_ && launcher_status_.value_or(0) != 0 && error_is_hearsay_) error_status_ = 0;
  if (ended_ < image_count_ || was_interrupted_) {
    const int status = launcher_status_.value_or(0);
    fail({Verdict::Kind::error, status != 0 ? status : 1, "mpiexec has ended the job"});
  }
  if (fatal_signal_ != 0) os::die_by_signal(fatal_signal_);
  return error_status_ != 0 ? error_status_ : tally_.status(image_count_);
}

void MpiWatch::start_launcher(Arguments words, const Arguments& command) {
  extend(words, {os::own_command().program, std::string(shepherd_option)});
  Orders orders{command, output_.relays.size() == 1, os::own_inheritance(), {}};
  for (const int descriptor : os::inheritable_descriptors()) {
    orders.open_files.push_back(static_cast<long>(os::file_number(descriptor)));
  }
  extend(words, orders.encode());
  // What a terminal sends to all of our group is for us to act on.
  std::vector<int> blocked{SIGINT, SIGHUP, SIGQUIT, SIGTSTP, SIGPIPE, SIGUSR2};
  std::erase(blocked, carriers_.pause);
  std::erase(blocked, carriers_.user2);
  const os::Pipe reports = os::open_pipe_to_poll();
  const int input = input_.open();
  launcher_ = os::spawn({words.front(), words},
                        {.standard_descriptors = {input, reports.writing, reports.writing},
                         .signal_when_orphaned = SIGTERM,
                         .blocked_signals = blocked});
  close(input);
  close(reports.writing);
  reports_ = reports.reading;
}

void MpiWatch::wait_for_event() {
  std::array<pollfd, 3> watched{{{signals_, POLLIN, 0}, {reports_, POLLIN, 0}, input_.watch()}};
  const bool timed =
      has_dismissed_ || has_aborted_launch_ || output_.holds_text() || input_.waits_for_terminal();
  poll(watched.data(), watched.size(), timed ? node::JobOutput::tick_ms : -1);
  take_signals();
  input_.send(watched[2]);
  if (watched[1].revents != 0) read_reports();
  for (node::OutputRelay& relay : output_.relays) relay.pass_on();
  if (watched[1].revents != 0) last_heard_ = os::Clock::now();  // writing may have taken long
  if (const std::optional<Verdict> failure = output_.failure()) {
    take_signals();
    fail(*failure);
  }
  if (launcher_status_) return;
  send_signals();
  if (is_pausing_ && paused_ == image_count_) suspend();
}

void MpiWatch::take_signals() {
  while (const int signal = os::next_signal(signals_)) {
    if (int status = 0; signal == SIGCHLD) {
      if (waitpid(launcher_, &status, WNOHANG) > 0) launcher_status_ = os::shell_status(status);
    } else if (signal == SIGUSR1 || signal == SIGUSR2) {  // batch systems' warnings
      due_signals_.push_back(signal == SIGUSR1 ? SIGUSR1 : carriers_.user2);
    } else if (signal == SIGTSTP) {
      if (!std::exchange(is_pausing_, true)) due_signals_.push_back(carriers_.pause);
    } else if (error_status_ == 0) {
      error_status_ = 128 + signal;
      fatal_signal_ = signal;
    }
  }
}

void MpiWatch::read_reports() {
  std::array<char, 65536> block;
  const ssize_t size = read(reports_, block.data(), block.size());
  if (size == 0) close(std::exchange(reports_, -1));
  if (size <= 0) return;
  const std::string text =
      std::exchange(unread_, {}).append(block.data(), static_cast<std::size_t>(size));
  std::size_t start = 0;
  for (std::size_t end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1) {
    const std::string_view line(&text[start], end - start);
    if (const std::optional<Report> report = Report::decode(line)) {
      take(*report);
    } else if (line.find(": Forwarding signal ") == std::string_view::npos) {  // Open MPI 4's
      output_.relays.back().announce(text.substr(start, end + 1 - start));
    }
  }
  unread_ = text.substr(start);
}

void MpiWatch::take(const Report& report) {
  using enum Report::Kind;
  if (report.rank >= image_count_) {
    throw std::runtime_error(text("mpiexec has started more than ", image_count_, " processes"));
  }
  const auto index = static_cast<std::size_t>(report.rank);
  if (report.kind == ready) {
    ++ready_;
    if (report.rank == 0) input_.start();
  } else if (report.kind == joining) {
    anyone_joining_ = true;
  } else if (report.kind == closing) {
    anyone_closing_ = true;
  } else if (report.kind == output || report.kind == errors) {
    (report.kind == output ? output_.relays.front() : output_.relays.back())
        .add(index, report.text);
  } else if (report.kind == taken) {
    input_.confirm(static_cast<std::size_t>(split_numbers(report.text, 1).front()));
  } else if (report.kind == paused) {
    ++paused_;
  } else if (report.kind == ending) {
    ending_.insert(report.rank);
    if (!has_dismissed_ || split_numbers(report.text, 1)[0] != carriers_.end)
      was_interrupted_ = true;
  } else if (report.kind == failure) {
    const std::size_t blank = report.text.find(' ') + 1;
    overrule({Verdict::Kind::error,
              static_cast<int>(split_numbers(report.text.substr(0, blank), 1)[0]),
              report.text.substr(blank)});
  } else if (report.kind == ended) {
    ++ended_;
    ending_.erase(report.rank);
    if (report.rank == 0) input_.close();
    for (node::OutputRelay& relay : output_.relays) relay.close_source(index);
    take_end(report.rank + 1, ImageEnd::decode(report.text));
  }
  // MPI would wait for ever for the missing image.
  if (anyone_closing_ && tally_.anyone_killed()) {
    fail({Verdict::Kind::error, tally_.status(image_count_), {}});
  }
  if (anyone_joining_ && absent_image_ != 0) {
    fail({Verdict::Kind::error, 1,
          text("image ", absent_image_, " ended before it had joined the others")});
  }
}

void MpiWatch::take_end(int image, const ImageEnd& end) {
  if (end.was_told || was_interrupted_) return;
  const Verdict verdict = node::judge_image(image, end.wait_status, end.state);
  if (end.error_status != 0) {
    if (error_status_ != 0) return;
    error_status_ = end.error_status;
    error_is_hearsay_ = end.error_status == 1;
  } else if (verdict.kind == Verdict::Kind::error ||
             (verdict.kind == Verdict::Kind::killed && end.membership < node::Membership::joined)) {
    overrule(verdict);
  } else {
    if (error_status_ == 0 || error_is_hearsay_) output_.announce(verdict.message);
    tally_.add(verdict);
    if (end.membership < node::Membership::joined) absent_image_ = image;
  }
}

// Only the first error counts.
void MpiWatch::fail(const Verdict& verdict) {
  CAFETTO_ASSERT(verdict.status != 0);
  if (error_status_ != 0) return;
  error_status_ = verdict.status;
  output_.announce(verdict.message);
}

// For a cause that the images may have noticed, and reported first.
void MpiWatch::overrule(const Verdict& verdict) {
  if (std::exchange(error_is_hearsay_, false)) error_status_ = 0;
  fail(verdict);
}

void MpiWatch::send_signals() {
  CAFETTO_ASSERT(launcher_ > 0 && !launcher_status_);
  if (has_dismissed_) return;
  if (ready_ < image_count_) {
    if (fatal_signal_ == 0 || std::exchange(has_aborted_launch_, true)) return;
    due_signals_ = {SIGTERM};
  } else if (error_status_ != 0 || ended_ == image_count_) {
    has_dismissed_ = true;
    is_pausing_ = false;
    input_.close();
    due_signals_ = {carriers_.end};
  }
  for (const int signal : std::exchange(due_signals_, {})) {
    kill(launcher_, signal);
    last_heard_ = os::Clock::now();
  }
}

// Ctrl-Z, now that the images have stopped.
void MpiWatch::suspend() {
  os::stop_by_signal(SIGTSTP);
  is_pausing_ = false;
  paused_ = 0;
  kill(launcher_, carriers_.pause);
}

bool MpiWatch::has_waited_enough() const {
  if (!has_dismissed_ && !has_aborted_launch_) return false;
  if (is_debugged_ && fatal_signal_ == 0 && !ending_.empty()) return false;
  const auto limit = time_to_end + (ending_.empty() ? 0s : node::grace_period);
  return os::Clock::now() > last_heard_ + limit;
}

}  // namespace

int run_and_watch(const Mpiexec& mpiexec, const Arguments& command, int image_count) {
  os::fill_standard_descriptors();
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));  // if ignored, children leave no status
  // An image that ends in an error does not finalize MPI. These are for Open MPI 4 and 5.
  setenv("OMPI_MCA_orte_allowed_exit_without_sync", "1", 1);
  setenv("PRTE_MCA_prte_allowed_exit_without_sync", "1", 1);
  setenv("UCX_DEBUG_SIGNO", "0", 0);  // or SIGHUP would turn on its log, even under nohup
  return MpiWatch(*mpiexec.family, image_count).run(mpiexec.words, command);
}

}  // namespace cafetto::tools
