// Carries cafrun's standard input through mpiexec to image 1, a piece at a time, since Hydra ends
// a job whose input piles up. Of a file or a pipe, only what the image has read is used up.
#pragma once

#include <poll.h>

#include <cstddef>
#include <string>

namespace cafetto::tools {

// cafrun's side.
class InputSender {
 public:
  // Returns the launcher's standard input; the caller closes it.
  int open();

  // To be passed to send() after poll(). Ask again now and then if waits_for_terminal().
  [[nodiscard]] pollfd watch() const;
  [[nodiscard]] bool waits_for_terminal() const;
  void send(const pollfd& result);

  void start() { is_started_ = true; }
  void confirm(std::size_t taken);
  void close();

 private:
  enum class Source { file, pipe, other };

  Source source_ = Source::other;
  int pipe_ = -1;
  bool is_started_ = false;
  std::size_t unconfirmed_ = 0;
};

// The shepherd's side.
class InputReceiver {
 public:
  // Returns the image's standard input.
  int open();

  [[nodiscard]] pollfd watch() const;

  // These return how many more bytes the image has read.
  std::size_t pass_on(const pollfd& result);
  std::size_t finish();

  // Discards input until cafrun has closed it. Hydra fails if it has any for a process that left.
  void wait_for_end();

 private:
  int reading_end_ = -1;
  int writing_end_ = -1;
  bool has_ended_ = true;
  std::string waiting_;
  std::size_t written_ = 0;  // and not yet returned as read
};

}  // namespace cafetto::tools
