#include "node/output_relay.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/files.hpp"
#include "support/arithmetic.hpp"
#include "support/assert.hpp"

namespace cafetto::node {
namespace {

using namespace std::chrono_literals;

constexpr auto prompt_delay = 50ms;
constexpr auto patience_on_terminal = 1s;
constexpr std::size_t longest_held_line = mib;
constexpr std::size_t longest_queue = 64 * mib;

}  // namespace

OutputRelay::OutputRelay(int destination, std::size_t images, bool tagged)
    : destination_(destination),
      is_terminal_(isatty(destination) != 0),
      own_source_(images),
      merger_(images + 1),
      sources_(images) {
  if (tagged) merger_.tag_lines(images);
}

int OutputRelay::add_pipe(std::size_t image) {
  CAFETTO_ASSERT(image < sources_.size() && sources_[image].pipe < 0);
  const os::Pipe ends = os::open_pipe_to_poll();
  sources_[image].pipe = ends.reading;
  return ends.writing;
}

void OutputRelay::watch(std::vector<pollfd>& watched) const {
  for (const Source& source : sources_) watched.push_back({source.pipe, POLLIN, 0});
}

void OutputRelay::relay(const pollfd* results) {
  for (std::size_t image = 0; image < sources_.size(); ++image) {
    if (results[image].revents != 0) read_once(image);
  }
  pass_on();
}

void OutputRelay::add(std::size_t image, std::string_view text) {
  CAFETTO_ASSERT(image < sources_.size());
  sources_[image].last_heard = os::Clock::now();
  if (merger_.queued() == 0) queue_empty_at_ = sources_[image].last_heard;
  merger_.add(image, text);
}

void OutputRelay::pass_on() {
  const auto now = os::Clock::now();
  if (merger_.queued() == 0) queue_empty_at_ = now;
  for (std::size_t image = 0; image < sources_.size(); ++image) {
    if (now - sources_[image].last_heard >= prompt_delay ||
        merger_.held_back(image) > longest_held_line) {
      merger_.reveal(image);
    }
  }
  if (merger_.queued() > longest_queue ||
      (is_terminal_ && now - queue_empty_at_ > patience_on_terminal)) {
    merger_.interrupt();
  }
  write_out();
}

bool OutputRelay::holds_text() const {
  for (std::size_t image = 0; image < sources_.size(); ++image) {
    if (merger_.held_back(image) != 0) return true;
  }
  return merger_.queued() != 0;
}

void OutputRelay::catch_up(std::size_t image) {
  CAFETTO_ASSERT(image < sources_.size());
  for (std::size_t left = os::unread_bytes(sources_[image].pipe); left != 0;) {
    const std::size_t size = read_once(image);
    left = size == 0 ? 0 : left - std::min(left, size);
  }
  write_out();
}

void OutputRelay::announce(std::string_view lines) {
  CAFETTO_ASSERT(lines.ends_with('\n'));
  merger_.add(own_source_, lines);
  write_out();
}

void OutputRelay::finish() {
  for (std::size_t image = 0; image < sources_.size(); ++image) {
    catch_up(image);
    close_source(image);
  }
  write_out();
}

std::size_t OutputRelay::read_once(std::size_t image) {
  Source& source = sources_[image];
  if (source.pipe < 0) return 0;
  std::array<char, 64 * kib> block;
  const ssize_t size = read(source.pipe, block.data(), block.size());
  if (size == 0) close_source(image);
  if (size <= 0) return 0;
  add(image, {block.data(), static_cast<std::size_t>(size)});
  return static_cast<std::size_t>(size);
}

void OutputRelay::close_source(std::size_t image) {
  if (sources_[image].pipe >= 0) close(sources_[image].pipe);
  sources_[image].pipe = -1;
  merger_.close(image);
}

void OutputRelay::write_out() {
  const std::string merged = merger_.take();
  if (error_ == 0 && !os::write_all(destination_, merged)) error_ = errno;
}

}  // namespace cafetto::node
