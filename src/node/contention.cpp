#include "node/contention.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <thread>

#include "node/node.hpp"
#include "os/scheduler.hpp"
#include "os/signals.hpp"
#include "support/assert.hpp"

namespace cafetto::node {
namespace {

using namespace std::chrono_literals;

constexpr auto relaxed = std::memory_order_relaxed;

// The kernel's ticks sample where the time goes. One falls in about one yield of a thousand if only
// images run, and in one of three beside a busy process. Each adds to a score, from which every
// other yield takes one.
constexpr int score_of_tick = 64;
constexpr int contended_score = 5 * score_of_tick / 2;

// Each new try at yielding loses a slice or two.
constexpr std::chrono::nanoseconds time_without_yields = 250ms;

bool is_gone_for_good(const ImageRecord& image) { return image.pid.load(relaxed) < 0; }

// Whether a tick that has just passed may have gone to the program's own work.
bool has_an_image_worked(int core, std::int64_t now) {
  for (int index = 0; index < here.size; ++index) {
    const ImageRecord& image = here.record(index);
    if (index == here.index || is_gone_for_good(image)) continue;
    const std::int64_t since = image.core_use.idle_since.load(relaxed);
    if (since == 0 || (since == now && image.core_use.core.load(relaxed) == core)) return true;
  }
  return false;
}

bool is_asleep(const CoreUse& use) {
  const std::uint32_t queue = use.queue.load(relaxed);
  return queue != 0 && pointer_to<WaitQueue>(address_of(here.control) + queue)
                           ->is_unwoken(use.ticket.load(relaxed));
}

bool is_contended(std::int64_t now) { return now < here.control->contended_until.load(relaxed); }

// While it exists another image may confine this thread to one core. The program never sees that.
class OfferToMove {
 public:
  explicit OfferToMove(std::atomic<pid_t>& movable) : movable_(movable) {
    // Of several threads that sleep, one makes an offer.
    if (is_offering.exchange(true)) return;
    affinity_ = os::affinity_of(0);
    if (affinity_) movable_.store(thread_id());
  }
  OfferToMove(const OfferToMove&) = delete;
  OfferToMove& operator=(const OfferToMove&) = delete;
  ~OfferToMove() {
    if (!affinity_) return;
    if (pid_t seen = thread_id(); !movable_.compare_exchange_strong(seen, 0)) {
      for (; seen < 0 && !is_gone_for_good(here.record(~seen)); seen = movable_.load()) {
        std::this_thread::sleep_for(1us);
      }
      movable_.store(0);
      os::set_own_affinity(*affinity_);
    }
    is_offering = false;
  }

 private:
  static pid_t thread_id() {
    [[gnu::tls_model("initial-exec")]] static constinit thread_local pid_t id = 0;
    return id != 0 ? id : id = os::thread_id();
  }

  static inline constinit std::atomic<bool> is_offering{false};
  std::atomic<pid_t>& movable_;
  std::optional<cpu_set_t> affinity_;
};

}  // namespace

bool yield_unless_contended() {
  [[gnu::tls_model("initial-exec")]] static constinit thread_local int score = 0;
  const std::int64_t before = os::time_of_last_tick();
  if (is_contended(before)) return false;
  CoreUse& own = here.own_record().core_use;
  const int core = sched_getcpu();
  own.core.store(core, relaxed);
  own.idle_since.store(before, relaxed);
  sched_yield();
  own.idle_since.store(0, relaxed);
  const std::int64_t now = os::time_of_last_tick();
  if (now == before || has_an_image_worked(core, now)) {
    score = std::max(score - 1, 0);
    return true;
  }
  score = std::min(score + score_of_tick, contended_score);
  if (score == contended_score) {
    here.control->contended_until.store(now + time_without_yields.count(), relaxed);
  }
  return true;
}

bool is_core_wanted() {
  const int core = sched_getcpu();
  std::atomic<int>& own_core = here.own_record().core_use.core;
  if (own_core.load(relaxed) != core) own_core.store(core, relaxed);
  for (int index = 0; index < here.size; ++index) {
    const ImageRecord& image = here.record(index);
    if (index != here.index && image.core_use.core.load(relaxed) == core &&
        !is_asleep(image.core_use) && !is_gone_for_good(image)) {
      return true;
    }
  }
  return false;
}

void invite_woken_image() {
  const int core = sched_getcpu();
  for (int step = 1; step < here.size && core >= 0; ++step) {
    ImageRecord& image = here.record((here.index + step) % here.size);
    CoreUse& use = image.core_use;
    pid_t thread = use.movable.load(relaxed);
    if (thread <= 0 || is_asleep(use) || is_gone_for_good(image) ||
        !use.movable.compare_exchange_strong(thread, ~here.index)) {
      continue;
    }
    os::confine(thread, core);
    use.core.store(core, relaxed);
    use.movable.store(0);
    return;
  }
}

bool sleep_in_sight(WaitQueue& queue, std::uint32_t ticket, std::chrono::nanoseconds timeout) {
  const std::size_t offset = address_of(&queue) - address_of(here.control);
  CAFETTO_ASSERT(offset < ControlBlock::size_for(here.size));
  CoreUse& own = here.own_record().core_use;
  const std::int64_t now = os::time_of_last_tick();
  own.idle_since.store(now, relaxed);
  own.ticket.store(ticket, relaxed);
  own.queue.store(static_cast<std::uint32_t>(offset), relaxed);
  std::optional<OfferToMove> offer;
  if (is_contended(now)) offer.emplace(own.movable);
  const bool woken_in_contention = queue.sleep(ticket, timeout) && offer.has_value();
  offer.reset();
  own.queue.store(0, relaxed);
  own.idle_since.store(0, relaxed);
  own.core.store(sched_getcpu(), relaxed);
  return woken_in_contention;
}

}  // namespace cafetto::node
