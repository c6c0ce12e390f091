#include "core/coordination/locks.hpp"

#include "core/coordination/critical_home.hpp"
#include "core/coordination/lock_word.hpp"
#include "core/coordination/segment.hpp"
#include "core/job/deadlock.hpp"
#include "core/job/departures.hpp"
#include "core/job/observer.hpp"
#include "network/losses.hpp"
#include "support/assert.hpp"

namespace cafetto::core {
namespace {

using namespace std::chrono_literals;

class Lock {
 public:
  Lock(const Coarray& locks, std::size_t index, int rank)
      : word_(rank, locks.offset + index * sync_variable_bytes) {
    locks.check_bounds(index * sync_variable_bytes, sync_variable_bytes);
    if (observer != nullptr) observer->end_segment();
  }

  [[nodiscard]] int owner_last_seen() const { return owner_; }

  LockResult try_acquire() {
    owner_ = word_.hand_over(nobody, job.rank);
    const bool taken = owner_ == nobody || (state_of(owner_) == ImageState::failed &&
                                            word_.hand_over(owner_, job.rank) == owner_);
    return taken ? acquired_from(owner_) : LockResult::busy;
  }

  LockResult acquire() {
    return explain_deadlock([&] { return job.spans_nodes ? wait_in_queue() : wait_for_release(); },
                            [&] { return text("a lock that image ", owner() + 1, " holds"); });
  }

  // Returns the owner before.
  int release() {
    if (observer != nullptr) observer->release(sync_point());
    end_segment(word_.home());
    return word_.hand_over(job.rank, nobody);
  }

 private:
  [[nodiscard]] SyncPoint sync_point() const {
    return {SyncPoint::Kind::lock, word_.home(), word_.offset()};
  }

  [[nodiscard]] int owner() const { return word_.hand_over(nobody, nobody); }

  [[nodiscard]] LockResult acquired_from(int owner) const {
    if (observer != nullptr) {
      if (owner != nobody) observer->notice_departures();
      observer->acquire(sync_point(), 1);
    }
    return owner == nobody ? LockResult::acquired : LockResult::acquired_from_failed_image;
  }

  LockResult try_again() {
    // The state comes first: an owner may release the lock and then stop.
    const int stopped = inquire_state(owner_) == ImageState::stopped ? owner_ : nobody;
    const LockResult result = try_acquire();
    if (result != LockResult::busy || owner_ != stopped) return result;
    if (observer != nullptr) observer->notice_departures();
    raise(Condition::stopped_image, "image ", owner_ + 1, " has stopped while holding the lock");
  }

  LockResult wait_for_release() {
    CAFETTO_ASSERT(owner_ != nobody);
    node::Waiter waiter(record_of(word_.home()).lock_waiters);
    LockResult result = LockResult::busy;
    while (result == LockResult::busy) {
      waiter.pause();
      result = try_again();
    }
    return result;
  }

  LockResult wait_in_queue() {
    LockResult result = LockResult::busy;
    while (result == LockResult::busy) {
      if (word_.take_or_queue() == nobody || gets_turn()) return acquired_from(nobody);
      result = try_again();
    }
    return result;
  }

  // Returns false, out of the queue, if the owner has departed and so will pass nothing on.
  bool gets_turn() {
    const int home = word_.home();
    node::Waiter waiter(record_of(is_on_node(home) ? home : job.rank).lock_waiters);
    for (os::Clock::time_point next_inquiry{}; !word_.claim_turn(); waiter.pause()) {
      if (network::is_lost(home)) raise_departed(home);
      if (!anyone_departed() || os::Clock::now() < next_inquiry) continue;
      next_inquiry = os::Clock::now() + 20ms;
      owner_ = owner();
      if (owner_ != nobody && inquire_state(owner_) != ImageState::running && word_.leave_queue())
        return false;
    }
    return true;
  }

  LockWord word_;
  int owner_ = nobody;
};

// The node may learn of a death before the network does.
bool is_about_lost_home(const Error& error, int home) {
  if (error.condition != Condition::failed_image) return false;
  node::wait_until(
      node::here.own_record().own_waiters, [home] { return network::is_lost(home); },
      node::Awaiting::reply);
  return true;
}

LockResult enter_critical_at(const Coarray& lock, int home) {
  Lock section(lock, 0, home);
  const LockResult result = section.try_acquire();
  return result == LockResult::busy ? section.acquire() : result;
}

}  // namespace

LockResult acquire_lock(const Coarray& locks, std::size_t index, int rank, bool wait) {
  Lock lock(locks, index, rank);
  require_not_failed(rank);
  const LockResult result = lock.try_acquire();
  if (result != LockResult::busy) return result;
  if (lock.owner_last_seen() == job.rank)
    raise(Condition::locked, "this image already holds the lock");
  if (wait) return lock.acquire();
  node::note_poll();
  return result;
}

void release_lock(const Coarray& locks, std::size_t index, int rank) {
  Lock lock(locks, index, rank);
  require_not_failed(rank);
  const int owner = lock.release();
  if (owner == nobody) raise(Condition::unlocked, "the lock is not locked");
  if (owner == job.rank) return;
  if (state_of(owner) == ImageState::failed) {
    raise(Condition::unlocked, "the lock is not locked, since image ", owner + 1, " has failed");
  }
  raise(Condition::locked_by_other, "image ", owner + 1, " holds the lock");
}

LockResult enter_critical(const Coarray& lock) {
  if (!job.spans_nodes) return enter_critical_at(lock, 0);
  while (true) {
    const int home = claim_critical(lock.offset);
    try {
      const LockResult result = enter_critical_at(lock, home);
      occupy_critical(lock.offset, home);
      return result;
    } catch (const Error& error) {
      drop_critical_claim(lock.offset, home);
      if (!is_about_lost_home(error, home)) throw;
    }
  }
}

void leave_critical(const Coarray& lock) {
  if (!job.spans_nodes) return static_cast<void>(Lock(lock, 0, 0).release());
  const int home = home_of_occupied_critical(lock.offset);
  try {
    Lock(lock, 0, home).release();
  } catch (const Error& error) {
    if (!is_about_lost_home(error, home)) throw;
  }
  drop_critical_claim(lock.offset, home);
}

}  // namespace cafetto::core
