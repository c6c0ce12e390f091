#include "shepherd.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <optional>
#include <utility>

#include "input_relay.hpp"
#include "network/launcher.hpp"
#include "node/shepherd_link.hpp"
#include "node/verdict.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/futex.hpp"
#include "os/signals.hpp"
#include "pmi_relay.hpp"
#include "shepherd_protocol.hpp"
#include "support/assert.hpp"
#include "support/settings.hpp"

namespace cafetto::tools {
namespace {

class Shepherd {
 public:
  Shepherd(Orders orders, const network::Launcher& launcher);
  void run();

 private:
  using Kind = Report::Kind;
  struct Stream {
    Kind kind;
    int pipe = -1;
  };

  void start_image();
  void wait_for_event();
  void take_signals();
  void take_news();
  void relay(Stream& stream);
  void reap();
  void report_end();
  void end_image();
  void set_paused(bool paused);
  void report(Kind kind, std::string text = {});
  [[nodiscard]] bool is_running() const { return child_ > 0 || has_adopted_image_; }

  Orders orders_;
  int rank_;
  bool is_debugged_ = number_setting(Setting::debug_image) == rank_ + 1;
  Carriers carriers_;
  int signals_;
  std::array<Stream, 2> streams_{{{Kind::output}, {Kind::errors}}};
  InputReceiver input_;
  PmiRelay pmi_;
  int news_pipe_ = -1;
  node::ImageNews news_;
  pid_t child_ = -1;                // the image, or a script or debugger around it
  pid_t group_ = -1;                // of the child and all that it starts
  bool has_adopted_image_ = false;  // its script has ended, and it is still flushing its files
  int wait_status_ = 0;
  bool is_paused_ = false;
  bool may_leave_ = false;
  bool has_told_image_to_end_ = false;
  std::optional<os::Clock::time_point> deadline_;
};

Shepherd::Shepherd(Orders orders, const network::Launcher& launcher)
    : orders_(std::move(orders)),
      rank_(launcher.rank),
      carriers_(carriers_of(*launcher.family)),
      signals_(os::open_signal_queue({SIGCHLD, SIGPIPE, SIGINT, SIGTERM, SIGHUP, SIGUSR1,
                                      carriers_.end, carriers_.pause, carriers_.user2})) {}

// It stays until cafrun dismisses all at once: Hydra fails to pass a signal on if a host has left.
void Shepherd::run() {
  os::signal_when_orphaned(SIGTERM);
  os::adopt_orphans();
  report(Kind::ready);
  try {
    start_image();
  } catch (const os::StartError& error) {
    report(Kind::failure, text(error.status, " ", error.what()));
    report_end();
  }
  while (is_running() || !may_leave_) wait_for_event();
  pmi_.finish();
  input_.wait_for_end();
}

void Shepherd::start_image() {
  // Hydra leaks its own descriptors, and would wait for a background command that held them.
  for (const int descriptor : os::inheritable_descriptors()) {
    if (std::ranges::count(orders_.open_files, static_cast<long>(os::file_number(descriptor))) ==
        0) {
      fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
  }
  const os::Pipe output = os::open_pipe_to_poll();
  const os::Pipe errors = orders_.merges_streams ? os::Pipe{} : os::open_pipe_to_poll();
  const os::Pipe news = os::open_pipe_to_poll();
  streams_[0].pipe = output.reading;
  streams_[1].pipe = errors.reading;
  news_pipe_ = news.reading;
  fcntl(news.writing, F_SETFD, 0);
  pmi_.open();
  const int input = rank_ == 0 ? input_.open() : open("/dev/null", O_RDONLY | O_CLOEXEC);
  // In a group of its own, which the launcher's signals miss.
  child_ = group_ = os::spawn(
      {orders_.command.front(), orders_.command},
      {.standard_descriptors = {input, output.writing,
                                orders_.merges_streams ? output.writing : errors.writing},
       .extra_environment = {text(job_handle_variable, "=", node::shepherd_handle(news.writing))},
       .signal_when_orphaned = os::end_request_signal(),
       .inheritance = orders_.inheritance,
       .leads_group = true});
  pmi_.close_childs_end();
  for (const int end : {output.writing, errors.writing, news.writing}) {
    if (end >= 0) close(end);
  }
}

void Shepherd::wait_for_event() {
  const std::array<pollfd, 2> pmi = pmi_.watch();
  std::array<pollfd, 7> watched{{{streams_[0].pipe, POLLIN, 0},
                                 {streams_[1].pipe, POLLIN, 0},
                                 input_.watch(),
                                 pmi[0],
                                 pmi[1],
                                 {news_pipe_, POLLIN, 0},
                                 {signals_, POLLIN, 0}}};
  constexpr int tick_ms = 100;
  poll(watched.data(), watched.size(), deadline_ ? tick_ms : -1);
  for (std::size_t i = 0; i < streams_.size(); ++i) {
    if (watched[i].revents != 0) relay(streams_[i]);
  }
  if (const std::size_t taken = input_.pass_on(watched[2])) report(Kind::taken, text(taken, " "));
  if (const std::optional<int> status = pmi_.pass_on(&watched[3]); status && is_running()) {
    report(Kind::failure, text((*status & 0xFF) == 0 ? EXIT_FAILURE : *status & 0xFF, " "));
    end_image();
  }
  if (watched[5].revents != 0) take_news();
  if (watched[6].revents != 0) take_signals();
  if (deadline_ && os::Clock::now() > *deadline_) os::kill_descendants();
}

void Shepherd::take_signals() {
  reap();  // first, since an image that has ended by itself was not told to
  while (const int signal = os::next_signal(signals_)) {
    if (signal == SIGCHLD) {
      reap();
    } else if (signal == SIGUSR1 || signal == carriers_.user2) {
      if (child_ > 0) kill(child_, signal == SIGUSR1 ? SIGUSR1 : SIGUSR2);
    } else if (signal == carriers_.pause) {
      set_paused(!is_paused_);
      if (is_paused_) report(Kind::paused);
    } else if (signal != SIGPIPE && !std::exchange(may_leave_, true) && is_running()) {
      report(Kind::ending, text(signal, " "));
      end_image();
    }
  }
}

void Shepherd::take_news() {
  const node::Membership before = news_.membership;
  ssize_t size = 0;
  for (node::ImageNews next; (size = read(news_pipe_, &next, sizeof next)) == sizeof next;) {
    news_ = next;
  }
  if (size == 0) close(std::exchange(news_pipe_, -1));
  if (news_.membership == before) return;
  if (before == node::Membership::apart) report(Kind::joining);
  if (news_.membership == node::Membership::closing) report(Kind::closing);
}

// Relays no more than is there now, since the image's commands may write for ever.
void Shepherd::relay(Stream& stream) {
  if (stream.pipe < 0) return;
  std::string output(std::max<std::size_t>(os::unread_bytes(stream.pipe), 1), '\0');
  const ssize_t size = read(stream.pipe, output.data(), output.size());
  if (size == 0) close(std::exchange(stream.pipe, -1));
  if (size > 0) report(stream.kind, output.substr(0, static_cast<std::size_t>(size)));
}

void Shepherd::reap() {
  const bool was_running = is_running();
  int status = 0;
  for (pid_t pid = 0; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (pid != child_) continue;
    child_ = -1;
    wait_status_ = status;
  }
  if (!was_running || child_ > 0) return;
  take_news();
  has_adopted_image_ = news_.pid > 0 && waitpid(news_.pid, nullptr, WNOHANG) == 0;
  if (!has_adopted_image_) report_end();
}

void Shepherd::report_end() {
  CAFETTO_ASSERT(!is_running());
  deadline_.reset();
  // After a normal end, commands that the program left running in the background go on.
  const node::Verdict::Kind kind = node::judge_image(rank_ + 1, wait_status_, news_.state).kind;
  if (has_told_image_to_end_ || news_.error_status != 0 || kind == node::Verdict::Kind::error ||
      kind == node::Verdict::Kind::killed) {
    os::kill_descendants();
  }
  for (Stream& stream : streams_) {
    relay(stream);
    if (stream.pipe >= 0) close(std::exchange(stream.pipe, -1));
  }
  if (const std::size_t taken = input_.finish()) report(Kind::taken, text(taken, " "));
  report(Kind::ended, ImageEnd{wait_status_, news_.membership, news_.state, news_.error_status,
                               has_told_image_to_end_}
                          .encode());
}

void Shepherd::end_image() {
  if (std::exchange(has_told_image_to_end_, true)) return;
  set_paused(false);
  take_news();
  if (is_debugged_ && news_.pid > 0) {
    kill(news_.pid, os::end_request_signal());  // gdb holds it back until it has printed the stack
    return;
  }
  if (child_ > 0) kill(child_, os::end_request_signal());
  deadline_ = os::Clock::now() + node::grace_period;
}

void Shepherd::set_paused(bool paused) {
  if (std::exchange(is_paused_, paused) != paused && is_running()) {
    kill(-group_, paused ? SIGSTOP : SIGCONT);
  }
}

// In writes that a pipe takes whole or not at all.
void Shepherd::report(Kind kind, std::string text) {
  static_assert(PIPE_BUF % Report::record_bytes == 0);
  const std::string records = Report{kind, rank_, std::move(text)}.encode();
  for (std::size_t start = 0; start < records.size(); start += PIPE_BUF) {
    if (!os::write_all(STDERR_FILENO, std::string_view(records).substr(start, PIPE_BUF))) {
      kill(getpid(), SIGTERM);  // the launcher has gone
      return;
    }
  }
}

}  // namespace

int run_shepherd(const Arguments& orders) {
  try {
    const std::optional<network::Launcher> launcher = network::find_launcher();
    if (!launcher || launcher->family == nullptr) {
      throw std::runtime_error(text(shepherd_option, " is for cafrun's own use, under mpiexec"));
    }
    os::set_ignored_signals(0);
    Shepherd(Orders::decode(orders), *launcher).run();
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    os::print_notice(error.what());
    return EXIT_FAILURE;
  }
}

}  // namespace cafetto::tools
