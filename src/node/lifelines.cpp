#include "node/lifelines.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "node/ending.hpp"
#include "node/node.hpp"
#include "os/memory.hpp"
#include "os/signals.hpp"
#include "support/assert.hpp"

namespace cafetto::node {
namespace {

struct Lifeline {
  pthread_mutex_t mutex;
  bool is_held;              // false for good if the kernel has no robust mutexes
  std::atomic<bool> let_go;  // its image is leaving of its own accord
};

constinit Lifeline* lifelines = nullptr;
constinit std::atomic<bool> has_taken_lifeline{false};
constinit std::atomic<void (*)(int)> report_killed{nullptr};

std::size_t lifeline_bytes(int images) {
  return static_cast<std::size_t>(images) * sizeof(Lifeline);
}

bool take(Lifeline& line) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  return pthread_mutex_init(&line.mutex, &attributes) == 0 && pthread_mutex_lock(&line.mutex) == 0;
}

// Leaves the mutex free, for the image that takes over from this one.
void wait_for_release(Lifeline& line) {
  if (pthread_mutex_lock(&line.mutex) == EOWNERDEAD) pthread_mutex_consistent(&line.mutex);
  pthread_mutex_unlock(&line.mutex);
}

// The mutex belongs to a thread, so this one must last as long as the process.
[[noreturn]] void hold_and_watch() {
  lifelines[here.index].is_held = take(lifelines[here.index]);
  has_taken_lifeline = true;
  has_taken_lifeline.notify_one();
  report_killed.wait(nullptr);
  for (int step = 1; step < here.size; ++step) {
    const int index = (here.index + step) % here.size;
    if (!lifelines[index].is_held) continue;
    wait_for_release(lifelines[index]);
    if (!lifelines[index].let_go && here.control->error_status == 0) report_killed.load()(index);
  }
  while (true) pause();
}

void let_go_of_lifeline() {
  const bool is_signalled = ending_signal() != 0 && ending_signal() != os::end_request_signal();
  if (!here.forked && !is_signalled) lifelines[here.index].let_go = true;
}

}  // namespace

int create_lifelines(int images) {
  const int object = os::create_shared_object();
  os::grow_shared_object(object, lifeline_bytes(images));
  return object;
}

void hold_lifeline(int object) {
  CAFETTO_ASSERT(lifelines == nullptr && here.control != nullptr);
  if (here.size == 1) return;
  lifelines = static_cast<Lifeline*>(os::map_shared(object, lifeline_bytes(here.size)));
  static_cast<void>(std::atexit(let_go_of_lifeline));
  os::start_background_thread(hold_and_watch);
  has_taken_lifeline.wait(false);
}

void watch_lifelines(void (*on_killed)(int index)) {
  CAFETTO_ASSERT(has_taken_lifeline || here.size == 1);
  report_killed = on_killed;
  report_killed.notify_one();
}

}  // namespace cafetto::node
