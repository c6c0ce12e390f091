#include "node/output_relay.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/files.hpp"
#include "support/arithmetic.hpp"
#include "support/settings.hpp"

namespace cafetto::node {
namespace {

using namespace std::chrono_literals;

constexpr auto prompt_delay = 50ms;
constexpr auto patience_on_terminal = 1s;
constexpr std::size_t longest_held_line = mib;
constexpr std::size_t longest_queue = 64 * mib;

}  // namespace

OutputRelay::OutputRelay(int destination, std::size_t images)
    : destination_(destination),
      is_terminal_(isatty(destination) != 0),
      own_source_(images),
      merger_(images + 1) {
  if (flag_setting(Setting::tag_output)) merger_.tag_lines(images);
}

int OutputRelay::add_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) os::throw_errno("create a pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  sources_.push_back({ends[0], {}});
  return ends[1];
}

void OutputRelay::watch(std::vector<pollfd>& watched) const {
  for (const Source& source : sources_) watched.push_back({source.pipe, POLLIN, 0});
}

void OutputRelay::relay(const pollfd* results) {
  const auto now = os::Clock::now();
  if (merger_.queued() == 0) queue_empty_at_ = now;
  for (std::size_t image = 0; image < sources_.size(); ++image) {
    if (results[image].revents != 0) read_once(image);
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
  if (image >= sources_.size()) return;
  for (std::size_t left = os::unread_bytes(sources_[image].pipe); left != 0;) {
    const std::size_t size = read_once(image);
    left = size == 0 ? 0 : left - std::min(left, size);
  }
  write_out();
}

void OutputRelay::announce(std::string_view lines) {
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
  source.last_heard = os::Clock::now();
  merger_.add(image, {block.data(), static_cast<std::size_t>(size)});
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
