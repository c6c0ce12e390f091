// What the end of an image's process means for its job, whoever has started it.
#pragma once

#include <chrono>
#include <string>

#include "node/control_block.hpp"

namespace cafetto::node {

// How long an image may take to obey a request to end. Its own backstop comes first.
constexpr std::chrono::seconds grace_period{6};

struct Verdict {
  enum class Kind { stopped, failed, killed, error };  // the others go on, except after an error
  Kind kind;
  int status;
  std::string message;  // for the user, unless it is empty
};

// `state` is the last that the image gave itself.
Verdict judge_image(int image, int wait_status, ImageState state);

// The exit status of a job that has had no error.
class Tally {
 public:
  void add(const Verdict& verdict);
  [[nodiscard]] bool anyone_killed() const { return killed_status_ != 0; }
  [[nodiscard]] int status(int image_count) const;

 private:
  int stop_code_ = 0;
  int killed_status_ = 0;
  int failed_images_ = 0;
};

}  // namespace cafetto::node
