#include "node/verdict.hpp"

#include <sys/wait.h>

#include <algorithm>

#include "os/signals.hpp"
#include "support/assert.hpp"
#include "support/text.hpp"

namespace cafetto::node {

Verdict judge_image(int image, int wait_status, ImageState state) {
  using enum Verdict::Kind;
  CAFETTO_ASSERT(image >= 1);
  const int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
  const int status = signal != 0 ? 128 + signal : WEXITSTATUS(wait_status);
  if (signal == SIGKILL || signal == SIGTERM) {
    return {killed, status, text("image ", image, " was killed by ", os::signal_name(signal))};
  }
  if (signal != 0) {
    return {error, status, text("image ", image, " died of ", os::signal_name(signal))};
  }
  if (state == ImageState::failed) return {failed, status, {}};
  if (state == ImageState::stopped || status == 0) return {stopped, status, {}};
  return {error, status, text("image ", image, " exited with status ", status)};
}

void Tally::add(const Verdict& verdict) {
  CAFETTO_ASSERT(verdict.kind != Verdict::Kind::error);
  if (verdict.kind == Verdict::Kind::stopped) stop_code_ = std::max(stop_code_, verdict.status);
  if (verdict.kind == Verdict::Kind::killed) killed_status_ = verdict.status;
  if (verdict.kind == Verdict::Kind::failed) ++failed_images_;
}

int Tally::status(int image_count) const {
  CAFETTO_ASSERT(failed_images_ <= image_count);
  if (anyone_killed()) return killed_status_;
  return failed_images_ == image_count ? 1 : stop_code_;
}

}  // namespace cafetto::node
