// Entry points for SYNC statements, events, locks and atomics.
#include <array>
#include <vector>

#include "frontend/gfortran/allocation.hpp"
#include "frontend/gfortran/token.hpp"

namespace cafetto::gfortran {
namespace {

#if CAFETTO_GFORTRAN >= 16
using SyncMessage = char*;
char* message_in(SyncMessage message) { return message; }
#else
using SyncMessage = char**;  // the address of a pointer to ERRMSG
char* message_in(SyncMessage message) { return message == nullptr ? nullptr : *message; }
#endif

// Image 0 stands for the executing image.
std::int64_t image_or_own(int image) { return image == 0 ? cafetto_this_image(nullptr) : image; }

[[gnu::cold, gnu::noinline]] void report_misplaced(const char* operation, const Token* token,
                                                   AddressRange part) {
  prepare(operation, [&] { check_bounds(part, {0, allocated(token).size}); });
}

// The address of those bytes of this image's coarray.
[[gnu::always_inline]] inline std::uintptr_t variable_in(const char* operation, const Token* token,
                                                         std::size_t offset, std::size_t bytes) {
  if (token == nullptr || !AddressRange{0, token->size}.covers({offset, bytes}))
    report_misplaced(operation, token, {offset, bytes});
  return token->own_address + offset;
}

std::uintptr_t event_in(const char* operation, const Token* token, std::size_t index) {
  return variable_in(operation, token, index * CAFETTO_EVENT_BYTES, CAFETTO_EVENT_BYTES);
}

std::uintptr_t lock_in(const char* operation, const Token* token, std::size_t index) {
  return variable_in(operation, token, index * CAFETTO_LOCK_BYTES, CAFETTO_LOCK_BYTES);
}

// Null for image 0.
const cafetto_place* select(cafetto_place& place, int purpose, const Token& token, int image) {
  if (image == 0) return nullptr;
  cafetto_select(&place, purpose, image, token.own_address, static_cast<std::int64_t>(token.size),
                 nullptr, nullptr, nullptr);
  return &place;
}

std::int64_t read_integer(const void* address, int kind) {
  if (address == nullptr) return 0;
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
[[gnu::always_inline]] inline void atomic(int operation, const AtomicVariable& variable,
                                          const void* value, const void* expected, void* old,
                                          int* stat) {
  const auto [token, offset, image, kind] = variable;
  const auto bytes = static_cast<std::size_t>(kind);
  const std::uintptr_t address = variable_in("atomic subroutine", token, offset, bytes);
  std::int64_t before = 0;
  std::int64_t* result = old == nullptr ? nullptr : &before;
  if (stat == nullptr) {
    cafetto_select_atomic(operation, address, bytes, read_integer(value, kind),
                          read_integer(expected, kind), image_or_own(image), token->own_address,
                          static_cast<std::int64_t>(token->size), result);
  } else {
    const Status status(stat);
    cafetto_place place;
    cafetto_atomic(operation, address, bytes, read_integer(value, kind),
                   read_integer(expected, kind), select(place, CAFETTO_FOR_ATOMIC, *token, image),
                   result, stat);
    if (*stat != 0) return;
  }
  if (old == nullptr) return;
  if (kind == 8) {
    *static_cast<std::int64_t*>(old) = before;
  } else {
    *static_cast<std::int32_t*>(old) = static_cast<std::int32_t>(before);
  }
}

bool is_critical(const Token* token) {
  return token != nullptr && token->registration == Registration::critical;
}

}  // namespace

CAFETTO_EXPORT void _gfortran_caf_sync_all(int* stat, SyncMessage message, std::size_t length) {
  Status status(stat, message_in(message), length);
  if (!is_completing_allocation()) return cafetto_sync_all(status.stat(), status.message());
  statement("end of ALLOCATE", std::move(status), complete_allocations);
}

CAFETTO_EXPORT void _gfortran_caf_sync_images(int count, const int* images, int* stat,
                                              SyncMessage message, std::size_t length) {
  static auto* const set = new std::vector<std::int64_t>;  // only one thread may be here
  if (count >= 0) set->assign(images, images + count);
  Status status(stat, message_in(message), length);
  cafetto_sync_images(set->data(), count, status.stat(), status.message());
}

CAFETTO_EXPORT void _gfortran_caf_sync_memory(int* stat, SyncMessage message, std::size_t length) {
  Status status(stat, message_in(message), length);
  cafetto_sync_memory(status.stat(), status.message());
}

CAFETTO_EXPORT void _gfortran_caf_event_post(const Token* token, std::size_t index, int image,
                                             int* stat, char* message, std::size_t length) {
  const std::uintptr_t event = event_in("EVENT POST", token, index);
  Status status(stat, message, length);
  cafetto_place place;
  cafetto_event_post(event, select(place, CAFETTO_FOR_EVENT_POST, *token, image), status.stat(),
                     status.message());
}

CAFETTO_EXPORT void _gfortran_caf_event_wait(const Token* token, std::size_t index, int count,
                                             int* stat, char* message, std::size_t length) {
  Status status(stat, message, length);
  cafetto_event_wait(event_in("EVENT WAIT", token, index), count, status.stat(), status.message());
}

CAFETTO_EXPORT void _gfortran_caf_event_query(const Token* token, std::size_t index, int /*image*/,
                                              int* count, int* stat) {
  std::int64_t posts = 0;
  cafetto_event_query(event_in("EVENT_QUERY", token, index), &posts, Status(stat).stat());
  *count = static_cast<int>(posts);
}

CAFETTO_EXPORT void _gfortran_caf_lock(const Token* token, std::size_t index, int image,
                                       int* acquired, int* stat, char* message,
                                       std::size_t length) {
  Status status(stat, message, length);
  if (is_critical(token))
    return cafetto_critical(token->own_address, status.stat(), status.message());
  const std::uintptr_t lock = lock_in("LOCK", token, index);
  bool is_acquired = false;
  cafetto_place place;
  cafetto_lock(lock, select(place, CAFETTO_FOR_LOCK, *token, image),
               acquired == nullptr ? nullptr : &is_acquired, status.stat(), status.message());
  if (acquired != nullptr) *acquired = is_acquired ? 1 : 0;
}

CAFETTO_EXPORT void _gfortran_caf_unlock(const Token* token, std::size_t index, int image,
                                         int* stat, char* message, std::size_t length) {
  if (is_critical(token)) {
    if (stat != nullptr) *stat = 0;
    return cafetto_end_critical(token->own_address);
  }
  const std::uintptr_t lock = lock_in("UNLOCK", token, index);
  Status status(stat, message, length);
  cafetto_place place;
  cafetto_unlock(lock, select(place, CAFETTO_FOR_UNLOCK, *token, image), status.stat(),
                 status.message());
}

CAFETTO_EXPORT void _gfortran_caf_atomic_define(const Token* token, std::size_t offset, int image,
                                                const void* value, int* stat, int /*type*/,
                                                int kind) {
  atomic(CAFETTO_EXCHANGE, {token, offset, image, kind}, value, nullptr, nullptr, stat);
}

CAFETTO_EXPORT void _gfortran_caf_atomic_ref(const Token* token, std::size_t offset, int image,
                                             void* value, int* stat, int /*type*/, int kind) {
  atomic(CAFETTO_LOAD, {token, offset, image, kind}, nullptr, nullptr, value, stat);
}

CAFETTO_EXPORT void _gfortran_caf_atomic_cas(const Token* token, std::size_t offset, int image,
                                             void* old, const void* expected, const void* value,
                                             int* stat, int /*type*/, int kind) {
  atomic(CAFETTO_COMPARE_EXCHANGE, {token, offset, image, kind}, value, expected, old, stat);
}

CAFETTO_EXPORT void _gfortran_caf_atomic_op(int op, const Token* token, std::size_t offset,
                                            int image, const void* value, void* old, int* stat,
                                            int /*type*/, int kind) {
  constexpr std::array ops{CAFETTO_ADD, CAFETTO_AND, CAFETTO_OR, CAFETTO_XOR};
  CAFETTO_ASSERT(op >= 1 && op <= std::ssize(ops));
  atomic(ops[static_cast<std::size_t>(op - 1)], {token, offset, image, kind}, value, nullptr, old,
         stat);
}

}  // namespace cafetto::gfortran
