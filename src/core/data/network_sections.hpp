// Sections on other nodes. They travel as a shape and packed data, in pieces that fit a message.
#pragma once

#include <atomic>

#include "core/data/section.hpp"
#include "network/replies.hpp"
#include "support/wire.hpp"

namespace cafetto::core {

// The far section's addresses are those of its image. A put is complete at the end of the segment.
void put_far(int rank, const Section& far, const Section& from);
void get_far(const Section& to, int rank, const Section& far);

// A get whose requests have left. `to` has the same type and size as `far`, and outlives this.
class StartedGet : network::AwaitedReply {
 public:
  // Of a large section it asks only for the start at first, and `far` must last until finish().
  StartedGet(const Section& to, int rank, const Section& far);
  StartedGet(const StartedGet&) = delete;
  StartedGet& operator=(const StartedGet&) = delete;
  ~StartedGet();

  // Raises if the image is lost.
  void finish();

 private:
  static void on_got(int sender, Reader& payload);
  static void on_get(int sender, Reader& payload);
  static void on_get_packed(int sender, Reader& payload);
  void request_next();
  [[nodiscard]] bool wait_for(std::size_t elements) const;

  const Section& to_;
  const Section* far_;
  int rank_;
  std::size_t count_;
  std::size_t step_;
  std::size_t requested_ = 0;
  std::atomic<std::size_t> arrived_ = 0;
};

// The section that is read refers to the message for its vector subscripts.
void write_shape(Buffer& message, const Section& section);
Section read_shape(Reader& message);
Section read_own_section(Reader& message);  // checks that this image has its memory, too

}  // namespace cafetto::core
