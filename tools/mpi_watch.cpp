#include "mpi_watch.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <optional>
#include <set>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/futex.hpp"
#include "os/process.hpp"
#include "os/signals.hpp"
#include "support/settings.hpp"

namespace cafetto::tools {
namespace {

using namespace std::chrono_literals;

// Open MPI's launcher waits for its daemons to confirm the end, however long the link stays cut.
constexpr auto time_to_end = 4s;

// Passes the text on, and returns true if it holds an image's report of a silent one.
bool relay_errors(int pipe, std::string& recent) {
  const std::string text = os::read_available(pipe);
  os::write_all(STDERR_FILENO, text);
  recent += text;
  const bool found = recent.find(cut_link_mark) != std::string::npos;
  recent.erase(0, recent.size() - std::min(recent.size(), cut_link_mark.size()));
  return found;
}

// The terminal's signals reach the launcher anyway, and a second one would make it hurry.
void pass_on_signals(int queue, pid_t launcher) {
  while (true) {
    bool from_terminal = false;
    const int signal = os::next_signal(queue, &from_terminal);
    if (signal == 0) return;
    if (signal != SIGCHLD && !from_terminal) kill(launcher, signal);
  }
}

}  // namespace

int run_and_watch(const Arguments& mpiexec) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) os::throw_errno("create a pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  const int signals = os::open_signal_queue({SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2});
  const std::set<pid_t> inherited = os::present_children();
  const pid_t launcher =
      os::spawn({mpiexec.front(), mpiexec},
                {.standard_descriptors = {-1, -1, ends[1]}, .signal_when_orphaned = SIGTERM});
  std::optional<os::Clock::time_point> deadline;
  std::string recent;
  int status = 0;
  while (waitpid(launcher, &status, WNOHANG) == 0) {
    std::array<pollfd, 2> watched{{{signals, POLLIN, 0}, {ends[0], POLLIN, 0}}};
    poll(watched.data(), watched.size(), deadline ? 100 : -1);
    if (relay_errors(ends[0], recent) && !deadline) deadline = os::Clock::now() + time_to_end;
    pass_on_signals(signals, launcher);
    if (deadline && os::Clock::now() > *deadline) {
      os::kill_descendants(inherited);
      return 1;
    }
  }
  relay_errors(ends[0], recent);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace cafetto::tools
