// Events, notifications, locks and atomic variables.
#include "api/place.hpp"
#include "core/coordination/atomics.hpp"
#include "core/coordination/events.hpp"
#include "core/coordination/locks.hpp"

namespace cafetto::api {
namespace {

// Where the words of cafetto_event_type and of notify_type lie.
constexpr std::size_t event_bytes = 128;
constexpr std::size_t event_posts = 56;
constexpr std::size_t event_consumed = 120;
constexpr std::size_t notification_bytes = 16;

// The core takes any variable as a small coarray.
struct Variable {
  Variable(const Place* place, std::uintptr_t address, std::size_t bytes)
      : rank(place == nullptr ? job.rank : place->rank) {
    if (place != nullptr) {
      if (place->has_failed) core::raise_departed(rank);
      address = place->resolve({address, bytes});
    } else if (address < lowest_address) {
      core::fault("the variable is not allocated");
    }
    // Another image's address is the shared one already.
    storage = {
        rank == job.rank ? core::shared_offset(rank, address) : core::offset_on(rank, address),
        bytes};
  }

  static constexpr std::size_t lowest_address = 4 * kib;

  int rank;
  core::Coarray storage;
};

core::Counter event_counter(const Variable& event) {
  return {event.storage.offset + event_posts, event.storage.offset + event_consumed,
          core::SyncPoint::Kind::event};
}

core::Counter notification_counter(const Variable& variable) {
  return {variable.storage.offset, variable.storage.offset + sizeof(Int)};
}

// This image's variable names the one on that image.
Variable counterpart_on(int rank, std::uintptr_t address, std::size_t bytes) {
  Place place(nullptr, {});
  place.direct = {};
  place.coarray = {address, bytes};
  place.rank = rank;
  place.origin = Origin::counterpart;
  place.has_failed = place.has_stat = false;
  return {&place, address, bytes};
}

core::Coarray critical_lock(std::uintptr_t variable) {
  return counterpart_on(0, variable, core::sync_variable_bytes).storage;
}

[[gnu::noinline]] Int apply_anywhere(const Place* place, std::uintptr_t variable,
                                     const core::AtomicAction& action, int* stat) {
  Int before = 0;
  statement("atomic subroutine", {stat}, [&] {
    const Variable atom(place, variable, action.bytes);
    before = core::apply_atomic(atom.storage, 0, atom.rank, action);
  });
  return before;
}

[[gnu::always_inline]] inline void apply(const Place* place, std::uintptr_t variable,
                                         const core::AtomicAction& action, Int* old, int* stat) {
  const bool is_plain = place != nullptr && stat == nullptr && !job.spans_nodes;
  std::byte* address = is_plain ? place->find({variable, action.bytes}) : nullptr;
  const Int before = address != nullptr ? core::apply_atomic(address, action)
                                        : apply_anywhere(place, variable, action, stat);
  if (old != nullptr) *old = before;
}

}  // namespace

CAFETTO_EXPORT void cafetto_event_post(std::uintptr_t variable, const Place* place, int* stat,
                                       char* message) {
  waiting_statement("EVENT POST", status_of(stat, message), [&] {
    const Variable event(place, variable, event_bytes);
    // Before the post, which may let the image stop. Without STAT= a stop is no error.
    if (stat != nullptr) core::require_running(event.rank);
    core::post_event(event_counter(event), event.rank, presence_of(stat));
  });
}

CAFETTO_EXPORT void cafetto_event_wait(std::uintptr_t variable, Int until_count, int* stat,
                                       char* message) {
  waiting_statement("EVENT WAIT", status_of(stat, message), [&] {
    core::wait_for_event(event_counter({nullptr, variable, event_bytes}), until_count,
                         stat != nullptr);
  });
}

CAFETTO_EXPORT void cafetto_event_query(std::uintptr_t variable, Int* count, int* stat) {
  statement("EVENT_QUERY", {stat}, [&] {
    *count = core::query_event(event_counter({nullptr, variable, event_bytes}));
  });
}

CAFETTO_EXPORT void cafetto_notify_place(const Place* place, std::uintptr_t variable) {
  if (place->has_failed) return;
  statement("notify", {}, [&] {
    core::notify(notification_counter(counterpart_on(place->rank, variable, notification_bytes)),
                 place->rank);
  });
}

CAFETTO_EXPORT void cafetto_await_notifications(std::uintptr_t variable, Int until_count, int* stat,
                                                char* message) {
  waiting_statement("NOTIFY WAIT", status_of(stat, message), [&] {
    core::wait_for_event(notification_counter({nullptr, variable, notification_bytes}), until_count,
                         stat != nullptr);
  });
}

CAFETTO_EXPORT void cafetto_lock(std::uintptr_t variable, const Place* place, bool* acquired,
                                 int* stat, char* message) {
  waiting_statement("LOCK", status_of(stat, message), [&] {
    if (acquired != nullptr) *acquired = false;
    const Variable lock(place, variable, core::sync_variable_bytes);
    const core::LockResult result =
        core::acquire_lock(lock.storage, 0, lock.rank, acquired == nullptr);
    if (acquired != nullptr) *acquired = result != core::LockResult::busy;
    if (result == core::LockResult::acquired_from_failed_image) {
      core::raise(core::Condition::unlocked_failed_image,
                  "the image that held the lock has failed");
    }
  });
}

CAFETTO_EXPORT void cafetto_unlock(std::uintptr_t variable, const Place* place, int* stat,
                                   char* message) {
  waiting_statement("UNLOCK", status_of(stat, message), [&] {
    const Variable lock(place, variable, core::sync_variable_bytes);
    core::release_lock(lock.storage, 0, lock.rank);
  });
}

CAFETTO_EXPORT void cafetto_critical(std::uintptr_t variable, int* stat, char* message) {
  waiting_statement("CRITICAL", status_of(stat, message), [&] {
    const core::LockResult result = core::enter_critical(critical_lock(variable));
    if (result == core::LockResult::acquired_from_failed_image && stat != nullptr) {
      core::raise(core::Condition::failed_image, "the last image to enter has failed inside");
    }
  });
}

CAFETTO_EXPORT void cafetto_end_critical(std::uintptr_t variable) {
  waiting_statement("END CRITICAL", {}, [&] { core::leave_critical(critical_lock(variable)); });
}

// The operations have the same numbers in Fortran.
CAFETTO_EXPORT void cafetto_atomic(Int operation, std::uintptr_t variable, std::size_t bytes,
                                   Int value, Int compare, const Place* place, Int* old,
                                   int* stat) {
  apply(place, variable,
        {static_cast<core::AtomicOp>(operation), static_cast<std::uint8_t>(bytes), value, compare,
         old != nullptr},
        old, stat);
}

CAFETTO_EXPORT void cafetto_select_atomic(Int operation, std::uintptr_t variable, std::size_t bytes,
                                          Int value, Int compare, Int image, std::uintptr_t coarray,
                                          Int coarray_bytes, Int* old) {
  Place place(nullptr, {});
  select_plainly(place, Purpose::atomic, image, coarray, coarray_bytes);
  apply(&place, variable,
        {static_cast<core::AtomicOp>(operation), static_cast<std::uint8_t>(bytes), value, compare,
         old != nullptr},
        old, nullptr);
}

}  // namespace cafetto::api
