#include "core/lifecycle/output_forwarding.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <mutex>

#include "core/job/error.hpp"
#include "core/job/job.hpp"
#include "core/job/remote.hpp"
#include "node/line_merger.hpp"
#include "node/output_order.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/signals.hpp"
#include "support/assert.hpp"
#include "support/settings.hpp"

namespace cafetto::core {
namespace {

using namespace std::chrono_literals;

constexpr int prompt_delay_ms = 50;

enum class Then : std::uint8_t { go_on, reveal, close };

struct Forwarder {
  int pipe = -1;
  int real_output = -1;
  std::timed_mutex mutex;  // held from reading text until it has been written out
  bool active = true;
  bool used = false;
  bool mid_line = false;

  std::mutex merger_mutex;  // these two on rank 0 only
  node::LineMerger merger{job.rank == 0 ? static_cast<std::size_t>(job.size) : 0};
};
Forwarder* self = nullptr;

void print_for(int caller, Reader& arguments, Buffer& /*results*/) {
  CAFETTO_ASSERT(job.rank == 0);
  const auto source = static_cast<std::size_t>(caller);
  const auto then = arguments.read<Then>();
  const std::scoped_lock lock(self->merger_mutex);
  self->merger.add(source, arguments.read_text());
  if (then == Then::reveal) self->merger.reveal(source);
  if (then == Then::close) self->merger.close(source);
  os::write_all(self->real_output, self->merger.take());
}

void send_text(std::string_view output, Then then) {
  CAFETTO_ASSERT(then != Then::go_on || !output.empty());
  RemoteCall print(print_for);
  print.arguments().write(then);
  print.arguments().write_text(output);
  self->used = true;
  self->mid_line = then == Then::go_on && output.back() != '\n';
  try {
    print.call(0);
  } catch (const Error&) {  // image 1 has been killed
    os::write_all(self->real_output, output);
  }
}

// The caller holds the mutex. Forwards no more than was there at the start.
void forward_waiting_text() {
  if (!self->active || node::here.control->error_status != 0) return;
  std::string output(os::unread_bytes(self->pipe), '\0');
  if (!output.empty() && read(self->pipe, output.data(), output.size()) > 0) {
    send_text(output, Then::go_on);
  }
}

void forward_now() {
  const std::scoped_lock lock(self->mutex);
  forward_waiting_text();
}

void forward_forever() {
  for (bool mid_line = false;;) {
    pollfd readable{self->pipe, POLLIN, 0};
    const bool idle = poll(&readable, 1, mid_line ? prompt_delay_ms : -1) == 0;
    const std::scoped_lock lock(self->mutex);
    if (!self->active || node::here.control->error_status != 0 || readable.revents == POLLHUP)
      return;
    if (idle && self->mid_line) send_text("", Then::reveal);
    forward_waiting_text();
    mid_line = self->mid_line;
  }
}

void restore_output() {
  self->active = false;
  if (os::is_same_file(STDOUT_FILENO, self->pipe)) dup2(self->real_output, STDOUT_FILENO);
}

}  // namespace

void start_output_forwarding() {
  CAFETTO_ASSERT(self == nullptr && job.transport != nullptr);
  const os::Pipe ends = os::open_pipe_to_poll();
  self =
      new Forwarder{.pipe = ends.reading, .real_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)};
  if (flag_setting(Setting::tag_output)) self->merger.tag_lines(static_cast<std::size_t>(job.size));
  dup2(ends.writing, STDOUT_FILENO);
  close(ends.writing);
  node::forward_output = forward_now;
  os::start_background_thread(forward_forever);
}

void finish_output_forwarding() {
  if (self == nullptr) return;
  const std::scoped_lock lock(self->mutex);
  forward_waiting_text();
  if (self->used) send_text("", Then::close);
  restore_output();
}

void abandon_output_forwarding() {
  if (self == nullptr) return;
  const std::unique_lock lock(self->mutex, 50ms);
  restore_output();
  if (const std::unique_lock merging(self->merger_mutex, std::try_to_lock);
      merging && job.rank == 0) {
    self->merger.add(0, os::read_available(self->pipe));
    for (int rank = 0; rank < job.size; ++rank) self->merger.close(static_cast<std::size_t>(rank));
    os::write_all(self->real_output, self->merger.take());
  }
  os::write_all(self->real_output, os::read_available(self->pipe));
}

}  // namespace cafetto::core
