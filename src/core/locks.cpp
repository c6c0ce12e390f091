#include "core/locks.hpp"

#include <atomic>

#include "node/node.hpp"
#include "node/output_order.hpp"
#include "node/wait.hpp"

namespace cafetto::core {
namespace {

using node::here;

constexpr int nobody = -1;

// Holds its owner's rank plus one, so that zeroed memory is unlocked.
class Lock {
 public:
  Lock(const Coarray& locks, std::size_t index, int rank)
      : word_(reinterpret_cast<std::atomic<std::int64_t>*>(locks.address_on(rank))[index]),
        bell_(here.record(rank).lock_bell) {
    locks.check_bounds(index * sync_variable_bytes, sync_variable_bytes);
  }

  [[nodiscard]] int owner() const {
    return static_cast<int>(word_.load(std::memory_order_relaxed)) - 1;
  }

  bool take_from(int owner) {
    std::int64_t expected = owner + 1;
    return word_.compare_exchange_strong(expected, job.rank + 1, std::memory_order_acquire);
  }

  LockResult try_acquire() {
    const int holder = owner();
    if (holder == nobody) return take_from(nobody) ? LockResult::acquired : LockResult::busy;
    const bool taken = state_of(holder) == ImageState::failed && take_from(holder);
    return taken ? LockResult::acquired_from_failed_image : LockResult::busy;
  }

  LockResult acquire() {
    LockResult result = LockResult::busy;
    node::wait_until(bell_, [&] {
      result = try_acquire();
      if (result == LockResult::busy && here.anyone_departed()) check_owner_can_release();
      return result != LockResult::busy;
    });
    return result;
  }

  void release() {
    node::order_output();
    word_.store(0);
    bell_.ring_after_seq_cst_write();
  }

 private:
  void check_owner_can_release() const {
    const int holder = owner();
    // Read the owner again: it may have released the lock and then stopped.
    if (holder != nobody && state_of(holder) == ImageState::stopped && owner() == holder) {
      raise(Condition::stopped_image, "image ", holder + 1, " has stopped while holding the lock");
    }
  }

  std::atomic<std::int64_t>& word_;
  node::Bell& bell_;
};

}  // namespace

LockResult acquire_lock(const Coarray& locks, std::size_t index, int rank, bool wait) {
  Lock lock(locks, index, rank);
  require_not_failed(rank);
  if (lock.owner() == job.rank) raise(Condition::locked, "this image already holds the lock");
  if (wait) return lock.acquire();
  const LockResult result = lock.try_acquire();
  if (result == LockResult::busy) node::note_poll();
  return result;
}

void release_lock(const Coarray& locks, std::size_t index, int rank) {
  Lock lock(locks, index, rank);
  require_not_failed(rank);
  const int owner = lock.owner();
  if (owner == nobody) raise(Condition::unlocked, "the lock is not locked");
  if (owner != job.rank) raise(Condition::locked_by_other, "image ", owner + 1, " holds the lock");
  lock.release();
}

void enter_critical(const Coarray& lock) { Lock(lock, 0, 0).acquire(); }

void leave_critical(const Coarray& lock) { Lock(lock, 0, 0).release(); }

}  // namespace cafetto::core
