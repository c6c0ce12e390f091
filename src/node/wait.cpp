#include "node/wait.hpp"

#include <sched.h>

#include <algorithm>

#include "node/ending.hpp"
#include "node/node.hpp"
#include "support/settings.hpp"

extern "C" [[gnu::weak]] int omp_in_parallel();

namespace cafetto::node {

constinit WaitPolicy wait_policy;

namespace {

using namespace std::chrono_literals;

constexpr unsigned pauses_between_yields = 512;
constexpr unsigned yields_when_oversubscribed = 16;
constexpr auto longest_sleep = 100ms;

// An image's stall mark is 0 while it may make progress. In a long wait, the high half numbers
// the wait and the low half counts how often its condition has been found false.
constexpr unsigned count_bits = 32;
constexpr std::uint64_t departed_mark = ~std::uint64_t{0};

std::vector<std::uint64_t> read_stall_marks() {
  std::vector<std::uint64_t> marks;
  marks.reserve(static_cast<std::size_t>(here.size));
  for (int index = 0; index < here.size; ++index) {
    const ImageRecord& record = here.record(index);
    marks.push_back(record.state == ImageState::running ? record.stall_mark.load() : departed_mark);
  }
  return marks;
}

bool in_same_waits(const std::vector<std::uint64_t>& a, const std::vector<std::uint64_t>& b) {
  return std::ranges::equal(a, b, [](std::uint64_t x, std::uint64_t y) {
    return x != 0 && x >> count_bits == y >> count_bits;
  });
}

// Two counts on, an image has made a whole check that began after `before` was read.
bool all_checked_again(const std::vector<std::uint64_t>& before,
                       const std::vector<std::uint64_t>& now) {
  return std::ranges::equal(before, now, [](std::uint64_t x, std::uint64_t y) {
    return x == departed_mark || y >= x + 2;
  });
}

}  // namespace

void configure_waiting(bool (*serve)()) {
  wait_policy.serve = serve;
  if (here.control->oversubscribed) return;
  wait_policy.spin_time = std::chrono::microseconds(number_setting(Setting::spin_us));
  wait_policy.tight_spins = wait_policy.spin_time > 0us ? 1000 : 0;
}

Waiter::~Waiter() {
  if (mark_ != 0) here.own_record().stall_mark = 0;
}

void Waiter::pause() {
  end_if_requested();
  if (wait_policy.serve()) {
    spin_until_ = {};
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
  if (wait_policy.tight_spins == 0) {
    sched_yield();  // cheaper than sleeping if the image waited for is merely off its core
    return pauses_ < yields_when_oversubscribed;
  }
  os::relax();
  if (pauses_ % pauses_between_yields != 0) return true;
  sched_yield();  // another job may share these cores
  const auto now = os::Clock::now();
  if (spin_until_ == os::Clock::time_point{}) spin_until_ = now + wait_policy.spin_time;
  return now < spin_until_;
}

void Waiter::sleep() {
  if (!armed_) {
    if (timed_out_) note_fruitless_sleep();
    ticket_ = bell_.arm();
    armed_ = true;
    return;  // for the owner's last check
  }
  timed_out_ = !bell_.sleep(ticket_, longest_sleep);
  armed_ = false;
}

void Waiter::note_fruitless_sleep() {
  const bool threads_may_act = omp_in_parallel != nullptr && omp_in_parallel() != 0;
  if (awaiting_ == Awaiting::reply || threads_may_act) return;
  static std::atomic<std::uint64_t> waits{0};
  if (mark_ == 0) mark_ = ++waits << count_bits;
  here.own_record().stall_mark = ++mark_;

  std::vector<std::uint64_t> marks = read_stall_marks();
  if (in_same_waits(marks, others_marks_)) {
    stalled_ = all_checked_again(others_marks_, marks);
    return;
  }
  // The counts to compare with must be read after all images were seen waiting.
  others_marks_ = read_stall_marks();
  if (!in_same_waits(marks, others_marks_)) others_marks_.clear();
}

void give_way() {
  end_if_requested();
  if (!wait_policy.serve() && wait_policy.tight_spins == 0) sched_yield();
}

}  // namespace cafetto::node
