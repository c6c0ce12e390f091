// Carries what the images write to one of the launcher's standard streams.
#pragma once

#include <poll.h>

#include <cstddef>
#include <string_view>
#include <vector>

#include "node/line_merger.hpp"
#include "os/futex.hpp"

namespace cafetto::node {

class OutputRelay {
 public:
  OutputRelay(int destination, std::size_t images, bool tagged);

  // Returns the end that the image writes to; the caller closes it.
  int add_pipe(std::size_t image);

  // Appends an entry for each image, which relay() expects back after poll().
  void watch(std::vector<pollfd>& watched) const;
  void relay(const pollfd* results);

  // For text that has come in another way than through a pipe.
  void add(std::size_t image, std::string_view text);
  void close_source(std::size_t image);
  void pass_on();

  // Whether relay() or pass_on() has work to do later even if no more text comes.
  [[nodiscard]] bool holds_text() const;

  // Relays what an image has written so far.
  void catch_up(std::size_t image);

  // Adds whole lines of the launcher's own.
  void announce(std::string_view lines);

  // Relays all that is left, without waiting for the images' children to close their ends.
  void finish();

  // The errno of the first failed write, or 0.
  [[nodiscard]] int error() const { return error_; }

 private:
  struct Source {
    int pipe = -1;
    os::Clock::time_point last_heard;
  };

  std::size_t read_once(std::size_t image);
  void write_out();

  int destination_;
  bool is_terminal_;
  std::size_t own_source_;
  LineMerger merger_;
  std::vector<Source> sources_;
  os::Clock::time_point queue_empty_at_;
  int error_ = 0;
};

}  // namespace cafetto::node
