#include "core/coordination/locks.hpp"

#include <atomic>

#include "core/coordination/critical_home.hpp"
#include "core/coordination/segment.hpp"
#include "core/job/deadlock.hpp"
#include "core/job/departures.hpp"
#include "core/job/observer.hpp"
#include "core/job/remote.hpp"
#include "network/losses.hpp"
#include "support/assert.hpp"

namespace cafetto::core {
namespace {

constexpr int nobody = -1;

// A lock holds its owner's rank plus one, so that zeroed memory is unlocked.
struct Handover {
  std::size_t offset;
  int from;
  int to;

  // Returns the owner before, which is `from` if it took place.
  [[nodiscard]] int apply_on(int rank) const {
    auto& word = *reinterpret_cast<std::atomic<std::int64_t>*>(address_at(rank, offset));
    std::int64_t seen = word.load(std::memory_order_relaxed);  // waiters only read the line
    if (seen == from + 1 && word.compare_exchange_strong(seen, to + 1) && to == nobody) {
      record_of(rank).lock_waiters.wake_after_seq_cst_write();
    }
    return static_cast<int>(seen) - 1;
  }
};

void require_owner(int rank) {
  require_in_message(rank >= nobody && rank < job.size, "it gives a lock to no image");
}

void hand_over_here(int /*caller*/, Reader& arguments, Buffer& results) {
  const auto handover = arguments.read<Handover>();
  require_own_word(address_at(job.rank, handover.offset), sizeof(std::int64_t));
  require_owner(handover.from);
  require_owner(handover.to);
  results.write(handover.apply_on(job.rank));
}

class Lock {
 public:
  Lock(const Coarray& locks, std::size_t index, int rank)
      : offset_(locks.offset + index * sync_variable_bytes), rank_(rank) {
    locks.check_bounds(index * sync_variable_bytes, sync_variable_bytes);
    if (observer != nullptr) observer->end_segment();
  }

  [[nodiscard]] int owner_last_seen() const { return owner_; }

  LockResult try_acquire() {
    owner_ = hand_over(nobody, job.rank);
    const bool taken = owner_ == nobody || (state_of(owner_) == ImageState::failed &&
                                            hand_over(owner_, job.rank) == owner_);
    if (!taken) return LockResult::busy;
    if (observer != nullptr) {
      if (owner_ != nobody) observer->notice_departures();
      observer->acquire({SyncPoint::Kind::lock, rank_, offset_}, 1);
    }
    return owner_ == nobody ? LockResult::acquired : LockResult::acquired_from_failed_image;
  }

  LockResult acquire() {
    return explain_deadlock([&] { return wait_for_turn(); },
                            [&] { return text("a lock that image ", owner_ + 1, " holds"); });
  }

  // Returns the owner before.
  int release() {
    if (observer != nullptr) observer->release({SyncPoint::Kind::lock, rank_, offset_});
    end_segment(rank_);
    return hand_over(job.rank, nobody);
  }

 private:
  LockResult wait_for_turn() {
    CAFETTO_ASSERT(owner_ != nobody);
    node::Waiter waiter(record_of(is_on_node(rank_) ? rank_ : job.rank).lock_waiters);
    while (true) {
      waiter.pause();
      // The state comes first: an owner may release the lock and then stop.
      const int stopped = inquire_state(owner_) == ImageState::stopped ? owner_ : nobody;
      const LockResult result = try_acquire();
      if (result != LockResult::busy) return result;
      if (owner_ == stopped) {
        if (observer != nullptr) observer->notice_departures();
        raise(Condition::stopped_image, "image ", owner_ + 1,
              " has stopped while holding the lock");
      }
    }
  }

  int hand_over(int from, int to) {
    const Handover handover{offset_, from, to};
    if (is_within_reach(rank_, address_at(rank_, offset_))) return handover.apply_on(rank_);
    RemoteCall call(hand_over_here);
    call.arguments().write(handover);
    const int owner = call.call(rank_).read<int>();
    require_owner(owner);
    return owner;
  }

  std::size_t offset_;
  int rank_;
  int owner_ = nobody;
};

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
    } catch (const Error&) {
      drop_critical_claim(lock.offset, home);
      if (!network::is_lost(home)) throw;
    }
  }
}

void leave_critical(const Coarray& lock) {
  if (!job.spans_nodes) return static_cast<void>(Lock(lock, 0, 0).release());
  const int home = home_of_occupied_critical(lock.offset);
  try {
    Lock(lock, 0, home).release();
  } catch (const Error&) {
    if (!network::is_lost(home)) throw;
  }
  drop_critical_claim(lock.offset, home);
}

}  // namespace cafetto::core
