// How an image's process ends. Every way leads through exit(), which flushes the program's files.
#pragma once

#include <string_view>

namespace cafetto::node {

// While one exists on a thread, a request to end waits.
class Uninterruptible {
 public:
  Uninterruptible() { enter(); }
  Uninterruptible(const Uninterruptible&) = delete;
  Uninterruptible& operator=(const Uninterruptible&) = delete;
  ~Uninterruptible() { leave(); }

  static void enter() { depth = depth + 1; }
  static void leave() { depth = depth - 1; }
  static bool applies() { return depth != 0; }

 private:
  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local volatile int depth = 0;
};

// For a job that has no supervisor of ours. `report` replaces printing in end_job().
// `after_flushing` runs last in a process that exits with a status other than 0.
void end_without_supervisor(void (*report)(int status, std::string_view report),
                            void (*after_flushing)(int status));

// Whether this process began the error termination of its machine.
bool has_claimed_error();

// The signal that has asked this image to end, or 0.
int ending_signal();

// For exit handlers that do not wait for other images for ever. A request to end would otherwise
// call exit() again, and of two threads in exit() the faster cuts the other's handlers short.
void note_exit_under_way();

// Makes every image of this machine end, with that status unless there is one already.
void request_end(int status);

// `image` is the number that messages give.
void handle_end_requests(int image);

// Call again after another library has set its own handlers, which then run after ours.
void handle_crashes();

// Ends the image here if a signal has asked for that. Call where no lock is held.
void end_if_requested();

// Begins error termination of the job. Only the first image to do so prints its `report`.
[[noreturn]] void end_job(int status, std::string_view report);

[[noreturn]] void exit_image(int status);

}  // namespace cafetto::node
