// Entry points for SYNC statements, events, locks and atomics.
#include <cstring>

#include "api/statement.hpp"
#include "core/coordination/atomics.hpp"
#include "core/coordination/collectives.hpp"
#include "core/coordination/events.hpp"
#include "core/coordination/locks.hpp"
#include "core/coordination/sync_images.hpp"
#include "frontend/gfortran/allocation.hpp"
#include "frontend/gfortran/token.hpp"

namespace cafetto::gfortran {
namespace {

using core::AtomicOp;

#if CAFETTO_GFORTRAN >= 16
using SyncMessage = char*;
Status sync_status(int* stat, SyncMessage message, std::size_t length) {
  return {stat, message, length};
}
#else
using SyncMessage = char**;  // the address of a pointer to ERRMSG
Status sync_status(int* stat, SyncMessage message, std::size_t length) {
  return {stat, message == nullptr ? nullptr : *message, length};
}
#endif

std::int64_t read_integer(const void* address, int kind) {
  return kind == 8 ? *static_cast<const std::int64_t*>(address)
                   : *static_cast<const std::int32_t*>(address);
}

struct AtomicVariable {
  const Token* token;
  std::size_t offset;
  int image;
  int kind;
};

// Any of the three pointers may be null.
void atomic(AtomicOp op, const AtomicVariable& variable, const void* value, const void* expected,
            void* old, int* stat) {
  statement("atomic subroutine", {stat}, [&] {
    const int kind = variable.kind;
    const std::int64_t before = core::apply_atomic(
        allocated(variable.token), variable.offset, rank_or_own(variable.image),
        {op, static_cast<std::uint8_t>(kind), value == nullptr ? 0 : read_integer(value, kind),
         expected == nullptr ? 0 : read_integer(expected, kind), old != nullptr});
    if (old == nullptr) return;
    if (kind == 8) {
      *static_cast<std::int64_t*>(old) = before;
    } else {
      *static_cast<std::int32_t*>(old) = static_cast<std::int32_t>(before);
    }
  });
}

bool is_critical(const Token* token) {
  return token != nullptr && token->registration == Registration::critical;
}

}  // namespace

CAFETTO_EXPORT void _gfortran_caf_sync_all(int* stat, SyncMessage message, std::size_t length) {
  const bool ends_allocation = core::observer != nullptr && is_completing_allocation();
  statement(ends_allocation ? "end of ALLOCATE" : "SYNC ALL", sync_status(stat, message, length),
            [] {
              const bool already_reported = complete_allocations();
              const int missing = core::synchronize_survivors(core::current_team());
              if (missing >= 0 && !already_reported) core::raise_departed(missing);
            });
}

CAFETTO_EXPORT void _gfortran_caf_sync_images(int count, const int* images, int* stat,
                                              SyncMessage message, std::size_t length) {
  statement("SYNC IMAGES", sync_status(stat, message, length), [&] {
    if (count < 0) return core::sync_with_every_image();
    core::sync_images({images, static_cast<std::size_t>(count)});
  });
}

CAFETTO_EXPORT void _gfortran_caf_sync_memory(int* stat, SyncMessage message, std::size_t length) {
  statement("SYNC MEMORY", sync_status(stat, message, length), core::sync_memory);
}

CAFETTO_EXPORT void _gfortran_caf_event_post(const Token* token, std::size_t index, int image,
                                             int* stat, char* message, std::size_t length) {
  statement("EVENT POST", {stat, message, length}, [&] {
    core::post_event(core::event_counter(allocated(token), index), rank_or_own(image));
  });
}

CAFETTO_EXPORT void _gfortran_caf_event_wait(const Token* token, std::size_t index, int count,
                                             int* stat, char* message, std::size_t length) {
  statement("EVENT WAIT", {stat, message, length}, [&] {
    core::wait_for_event(core::event_counter(allocated(token), index), count, stat != nullptr);
  });
}

CAFETTO_EXPORT void _gfortran_caf_event_query(const Token* token, std::size_t index, int /*image*/,
                                              int* count, int* stat) {
  statement("EVENT_QUERY", {stat}, [&] {
    *count = static_cast<int>(core::query_event(core::event_counter(allocated(token), index)));
  });
}

CAFETTO_EXPORT void _gfortran_caf_lock(const Token* token, std::size_t index, int image,
                                       int* acquired, int* stat, char* message,
                                       std::size_t length) {
  statement(is_critical(token) ? "CRITICAL" : "LOCK", {stat, message, length}, [&] {
    if (is_critical(token)) return static_cast<void>(core::enter_critical(*token));
    if (acquired != nullptr) *acquired = 0;
    const core::LockResult result =
        core::acquire_lock(allocated(token), index, rank_or_own(image), acquired == nullptr);
    if (acquired != nullptr) *acquired = result == core::LockResult::busy ? 0 : 1;
    if (result == core::LockResult::acquired_from_failed_image) {
      core::raise(core::Condition::unlocked_failed_image,
                  "the image that held the lock has failed");
    }
  });
}

CAFETTO_EXPORT void _gfortran_caf_unlock(const Token* token, std::size_t index, int image,
                                         int* stat, char* message, std::size_t length) {
  statement("UNLOCK", {stat, message, length}, [&] {
    if (is_critical(token)) return core::leave_critical(*token);
    core::release_lock(allocated(token), index, rank_or_own(image));
  });
}

CAFETTO_EXPORT void _gfortran_caf_atomic_define(const Token* token, std::size_t offset, int image,
                                                const void* value, int* stat, int /*type*/,
                                                int kind) {
  atomic(AtomicOp::exchange, {token, offset, image, kind}, value, nullptr, nullptr, stat);
}

CAFETTO_EXPORT void _gfortran_caf_atomic_ref(const Token* token, std::size_t offset, int image,
                                             void* value, int* stat, int /*type*/, int kind) {
  atomic(AtomicOp::load, {token, offset, image, kind}, nullptr, nullptr, value, stat);
}

CAFETTO_EXPORT void _gfortran_caf_atomic_cas(const Token* token, std::size_t offset, int image,
                                             void* old, const void* expected, const void* value,
                                             int* stat, int /*type*/, int kind) {
  atomic(AtomicOp::compare_exchange, {token, offset, image, kind}, value, expected, old, stat);
}

CAFETTO_EXPORT void _gfortran_caf_atomic_op(int op, const Token* token, std::size_t offset,
                                            int image, const void* value, void* old, int* stat,
                                            int /*type*/, int kind) {
  constexpr std::array ops{AtomicOp::add, AtomicOp::bit_and, AtomicOp::bit_or, AtomicOp::bit_xor};
  atomic(ops[static_cast<std::size_t>(op - 1)], {token, offset, image, kind}, value, nullptr, old,
         stat);
}

}  // namespace cafetto::gfortran
