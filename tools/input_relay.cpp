#include "input_relay.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include "os/error.hpp"
#include "os/files.hpp"
#include "support/assert.hpp"

namespace cafetto::tools {
namespace {

using Piece = std::array<char, 32768>;  // fits into any pipe on the way

constexpr int patience_for_end_ms = 1000;

}  // namespace

int InputSender::open() {
  struct stat status {};
  fstat(STDIN_FILENO, &status);
  if (S_ISREG(status.st_mode)) source_ = Source::file;
  if (S_ISFIFO(status.st_mode)) source_ = Source::pipe;
  const os::Pipe ends = os::open_pipe();
  pipe_ = ends.writing;
  return ends.reading;
}

// Reading would stop a job that runs in the background.
bool InputSender::waits_for_terminal() const {
  if (pipe_ < 0 || source_ != Source::other) return false;
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

pollfd InputSender::watch() const {
  const bool wants = is_started_ && pipe_ >= 0 && unconfirmed_ == 0 && !waits_for_terminal();
  return {wants ? STDIN_FILENO : -1, POLLIN, 0};
}

void InputSender::send(const pollfd& result) {
  if (result.revents == 0 || watch().fd < 0) return;
  Piece piece;
  ssize_t size = 0;
  if (source_ == Source::pipe) {
    size = tee(STDIN_FILENO, pipe_, piece.size(), SPLICE_F_NONBLOCK);
  } else {
    size = source_ == Source::file
               ? pread(STDIN_FILENO, piece.data(), piece.size(), lseek(STDIN_FILENO, 0, SEEK_CUR))
               : read(STDIN_FILENO, piece.data(), piece.size());
    if (size > 0) os::write_all(pipe_, {piece.data(), static_cast<std::size_t>(size)});
  }
  if (size > 0) {
    unconfirmed_ = static_cast<std::size_t>(size);
  } else if (size == 0 || (errno != EAGAIN && errno != EINTR)) {
    close();
  }
}

void InputSender::confirm(std::size_t taken) {
  taken = std::min(taken, unconfirmed_);
  unconfirmed_ -= taken;
  if (source_ == Source::file) lseek(STDIN_FILENO, static_cast<off_t>(taken), SEEK_CUR);
  if (source_ != Source::pipe) return;
  Piece piece;
  CAFETTO_ASSERT(taken <= piece.size());
  [[maybe_unused]] const ssize_t dropped =
      read(STDIN_FILENO, piece.data(), std::min(taken, os::unread_bytes(STDIN_FILENO)));
}

void InputSender::close() {
  if (pipe_ >= 0) ::close(std::exchange(pipe_, -1));
}

// A pipe of one page has room only when it is empty, so poll() tells when the image has read all.
int InputReceiver::open() {
  const os::Pipe ends = os::open_pipe();
  fcntl(ends.writing, F_SETPIPE_SZ, PIPE_BUF);
  writing_end_ = ends.writing;
  has_ended_ = false;
  return reading_end_ = ends.reading;
}

pollfd InputReceiver::watch() const {
  if (writing_end_ >= 0 && (written_ != 0 || !waiting_.empty())) return {writing_end_, POLLOUT, 0};
  return {has_ended_ ? -1 : STDIN_FILENO, POLLIN, 0};
}

std::size_t InputReceiver::pass_on(const pollfd& result) {
  if (result.revents == 0) return 0;
  if (result.fd == STDIN_FILENO) {
    Piece piece;
    const ssize_t size = read(STDIN_FILENO, piece.data(), piece.size());
    if (size > 0) waiting_.assign(piece.data(), static_cast<std::size_t>(size));
    has_ended_ = size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR);
    if (has_ended_ && writing_end_ >= 0) close(std::exchange(writing_end_, -1));
    return 0;
  }
  CAFETTO_ASSERT(result.fd == writing_end_);
  if (waiting_.empty()) return std::exchange(written_, 0);
  const std::size_t size = std::min<std::size_t>(waiting_.size(), PIPE_BUF);
  os::write_all(writing_end_, std::string_view(waiting_).substr(0, size));
  waiting_.erase(0, size);
  written_ += size;
  return 0;
}

std::size_t InputReceiver::finish() {
  if (writing_end_ >= 0) close(std::exchange(writing_end_, -1));
  const std::size_t written = std::exchange(written_, 0);
  return written - std::min(written, os::unread_bytes(reading_end_));
}

void InputReceiver::wait_for_end() {
  CAFETTO_ASSERT(writing_end_ < 0);
  for (pollfd input = watch(); !has_ended_ && poll(&input, 1, patience_for_end_ms) > 0;) {
    pass_on(input);
  }
}

}  // namespace cafetto::tools
