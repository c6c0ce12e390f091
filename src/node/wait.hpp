// How images wait: spin while that is likely to pay, then sleep.
#pragma once

#include <cstdint>

#include "node/wait_queue.hpp"
#include "os/futex.hpp"

namespace cafetto::node {

struct WaitPolicy {
  int tight_spins = 0;
  os::Clock::duration spin_time{};
  bool oversubscribed = false;
  bool must_poll = false;  // what is awaited may come over a network, which wakes nobody
  // Does work for other images; returns true if there was any.
  bool (*serve)() = nullptr;
  // Runs ten times a second in a long wait for another image, with the count of earlier calls in
  // that wait. It may throw.
  void (*on_stall)(std::uint32_t rounds) = nullptr;
};

extern constinit WaitPolicy wait_policy;

void configure_waiting(bool (*serve)(), void (*on_stall)(std::uint32_t), bool must_poll);

// When a wait of this thread first turned out to be long. For the profiler, which clears it.
[[gnu::tls_model(
    "initial-exec")]] inline constinit thread_local os::Clock::time_point long_wait_since{};

// Whether only another image's own progress can end a wait. A reply comes regardless.
enum class Awaiting : bool { image, reply };

// An image's stall mark is 0 while it may make progress. In a long wait, the high bits number the
// wait and these low ones count how often its condition has been found false.
constexpr unsigned stall_mark_bits = 32;

// One wait. The owner checks its condition, with acquire loads, before every pause().
class Waiter {
 public:
  explicit Waiter(WaitQueue& queue, Awaiting awaiting = Awaiting::image)
      : queue_(queue), awaiting_(awaiting) {}
  Waiter(const Waiter&) = delete;
  Waiter& operator=(const Waiter&) = delete;
  ~Waiter();

  void pause();

  // Whether the next pause() may sleep.
  [[nodiscard]] bool is_armed() const { return armed_; }

  // Changes each time that a long wait has been found still unfinished; see stall_mark_bits.
  [[nodiscard]] std::uint64_t stall_mark() const { return mark_; }

 private:
  // These return false when it is time to sleep.
  bool spin();
  bool share_core();

  void sleep();
  void mark_if_due(os::Clock::time_point now);

  WaitQueue& queue_;
  Awaiting awaiting_;
  unsigned pauses_ = 0;
  unsigned services_ = 0;
  os::Clock::time_point spin_until_;
  bool spinning_ = true;
  bool armed_ = false;
  std::uint32_t ticket_ = 0;
  std::uint64_t mark_ = 0;
  os::Clock::time_point asleep_since_;
  os::Clock::time_point marked_at_;
};

template <class Condition>
bool holds_soon(Condition& condition) {
  for (int spins = wait_policy.tight_spins; spins >= 0; --spins) {
    if (condition()) return true;
  }
  return false;
}

// Whoever makes `condition` true must wake `queue` afterwards.
template <class Condition>
void wait_until(WaitQueue& queue, Condition condition, Awaiting awaiting = Awaiting::image) {
  if (holds_soon(condition)) return;
  Waiter waiter(queue, awaiting);
  while (!condition()) waiter.pause();
}

void give_way();

// For calls that a program may be polling with: now and then, lets the other images get on.
inline void note_poll() {
  static constinit std::atomic<unsigned> polls{0};  // a lost count does no harm
  const unsigned count = polls.load(std::memory_order_relaxed) + 1;
  polls.store(count, std::memory_order_relaxed);
  if (count % 64 == 0) give_way();
}

}  // namespace cafetto::node
