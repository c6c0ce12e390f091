#include "node/wait.hpp"

#include <sched.h>

#include <algorithm>
#include <thread>

#include "node/contention.hpp"
#include "node/ending.hpp"
#include "node/node.hpp"
#include "support/assert.hpp"
#include "support/settings.hpp"

extern "C" [[gnu::weak]] int omp_in_parallel();

namespace cafetto::node {

constinit WaitPolicy wait_policy;

namespace {

using namespace std::chrono_literals;

constexpr unsigned pauses_between_yields = 512;
constexpr unsigned yields_when_oversubscribed = 16;
constexpr unsigned polls_between_yields = 128;
constexpr os::Clock::duration spin_time_when_contended = 30us;
constexpr os::Clock::duration longest_sleep = 100ms;
constexpr os::Clock::duration longest_nap_between_polls = 1ms;

void note_long_wait() {
  if (long_wait_since == os::Clock::time_point{}) long_wait_since = os::Clock::now();
}

}  // namespace

void configure_waiting(bool (*serve)(), void (*on_stall)(std::uint32_t), bool must_poll) {
  wait_policy = {.oversubscribed = here.control->oversubscribed,
                 .must_poll = must_poll,
                 .serve = serve,
                 .on_stall = on_stall};
  if (wait_policy.oversubscribed) return;
  wait_policy.spin_time = std::chrono::microseconds(number_setting(Setting::spin_us));
  if (wait_policy.spin_time > 0us) wait_policy.tight_spins = must_poll ? 1 : 1000;
}

Waiter::~Waiter() {
  if (mark_ != 0) here.own_record().stall_mark = 0;
}

void Waiter::pause() {
  CAFETTO_ASSERT(wait_policy.serve != nullptr);
  end_if_requested();
  if (wait_policy.serve()) {
    spin_until_ = asleep_since_ = {};
    spinning_ = true;  // more is likely to follow
    pauses_ = 0;
    if (++services_ % 16 != 0) return;
    note_long_wait();
    mark_if_due(os::Clock::now());
    return;
  }
  if (spinning_) {
    spinning_ = spin();
  } else {
    sleep();
  }
}

bool Waiter::spin() {
  ++pauses_;
  if (wait_policy.tight_spins == 0) return share_core();
  if (!wait_policy.must_poll) os::relax();  // polling a network is pause enough
  if (pauses_ % (wait_policy.must_poll ? polls_between_yields : pauses_between_yields) != 0)
    return true;
  note_long_wait();
  sched_yield();  // another job may share these cores
  const auto now = os::Clock::now();
  if (spin_until_ == os::Clock::time_point{}) spin_until_ = now + wait_policy.spin_time;
  return now < spin_until_;
}

bool Waiter::share_core() {
  note_long_wait();
  // Cheaper than sleeping if the image waited for is merely off its core.
  if (yield_unless_contended()) return pauses_ < yields_when_oversubscribed;
  if (is_core_wanted()) return false;
  os::relax();
  const auto now = os::Clock::now();
  if (spin_until_ == os::Clock::time_point{}) spin_until_ = now + spin_time_when_contended;
  if (now < spin_until_) return true;
  invite_woken_image();
  return false;
}

void Waiter::sleep() {
  const auto now = os::Clock::now();
  if (asleep_since_ == os::Clock::time_point{}) asleep_since_ = now;
  if (!armed_) {
    mark_if_due(now);
    ticket_ = queue_.prepare_to_wait();
    armed_ = true;
    return;  // for the owner's last check
  }
  // Naps of an eighth of the time slept so far add at most that much to the wait.
  const os::Clock::duration timeout =
      wait_policy.must_poll ? std::min((now - asleep_since_) / 8 + 10us, longest_nap_between_polls)
                            : longest_sleep;
  // If the wait goes on, the core that this image has just got may serve another.
  spinning_ = sleep_in_sight(queue_, ticket_, timeout);
  spin_until_ = {};
  armed_ = false;
}

void Waiter::mark_if_due(os::Clock::time_point now) {
  if (marked_at_ == os::Clock::time_point{}) marked_at_ = now;
  if (now - marked_at_ < longest_sleep) return;
  marked_at_ = now;
  const bool threads_may_act = omp_in_parallel != nullptr && omp_in_parallel() != 0;
  if (awaiting_ == Awaiting::reply || threads_may_act) return;
  wait_policy.on_stall(static_cast<std::uint32_t>(mark_));
  static std::atomic<std::uint64_t> waits{0};
  if (mark_ == 0) mark_ = ++waits << stall_mark_bits;
  here.own_record().stall_mark = ++mark_;
}

void give_way() {
  end_if_requested();
  if (wait_policy.serve() || !wait_policy.oversubscribed || yield_unless_contended()) return;
  if (is_core_wanted()) std::this_thread::sleep_for(1us);  // nobody would wake it
}

}  // namespace cafetto::node
