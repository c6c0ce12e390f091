#include "core/lifecycle/error_tagging.hpp"

#include <fcntl.h>
#include <poll.h>

#include <array>
#include <cstdlib>
#include <mutex>

#include "core/job/job.hpp"
#include "node/line_merger.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/signals.hpp"

namespace cafetto::core {
namespace {

struct Tagger {
  int pipe;
  int real_error;
  std::mutex mutex;
  node::LineMerger merger{1};

  void pass_on(bool is_last) {
    const std::scoped_lock lock(mutex);
    merger.add(0, os::read_available(pipe));
    if (is_last) merger.close(0);
    os::write_all(real_error, merger.take());
  }
};

Tagger* tagger = nullptr;

void stop_tagging() {
  if (node::here.forked) return;
  if (os::is_same_file(STDERR_FILENO, tagger->pipe)) dup2(tagger->real_error, STDERR_FILENO);
  tagger->pass_on(true);
}

}  // namespace

void start_error_tagging() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) os::throw_errno("create a pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  tagger = new Tagger{ends[0], fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)};
  tagger->merger.tag_lines(1, job.rank + 1);
  dup2(ends[1], STDERR_FILENO);
  close(ends[1]);
  static_cast<void>(std::atexit(stop_tagging));
  os::start_background_thread([] {
    pollfd readable{tagger->pipe, POLLIN, 0};
    while (poll(&readable, 1, -1) < 0 || readable.revents != POLLHUP) tagger->pass_on(false);
  });
}

}  // namespace cafetto::core
