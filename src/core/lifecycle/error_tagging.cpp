#include "core/lifecycle/error_tagging.hpp"

#include <fcntl.h>
#include <poll.h>

#include <cstdlib>
#include <mutex>

#include "core/job/job.hpp"
#include "node/line_merger.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/signals.hpp"
#include "support/assert.hpp"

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
  CAFETTO_ASSERT(tagger == nullptr);
  const os::Pipe ends = os::open_pipe_to_poll();
  tagger = new Tagger{ends.reading, fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)};
  tagger->merger.tag_lines(1, job.rank + 1);
  dup2(ends.writing, STDERR_FILENO);
  close(ends.writing);
  static_cast<void>(std::atexit(stop_tagging));
  os::start_background_thread([] {
    pollfd readable{tagger->pipe, POLLIN, 0};
    while (poll(&readable, 1, -1) < 0 || readable.revents != POLLHUP) tagger->pass_on(false);
  });
}

}  // namespace cafetto::core
