// The library's steps in C++. One that fails throws, up to the statement that it is part of.
#pragma once

#include <atomic>
#include <exception>
#include <new>

#include "api/cafetto.h"
#include "frontend/adapter/status.hpp"
#include "support/arithmetic.hpp"
#include "support/export.hpp"
#include "support/text.hpp"

namespace cafetto::frontend {

// The library holds the cause.
struct Failure {
  int status;
};

[[noreturn, gnu::cold, gnu::noinline]] inline void fail(int status) {
  throw Failure{status};  // NOLINT(bugprone-std-exception-baseclass): only attempt() catches it
}

inline void check(int status) {
  if (status != 0) [[unlikely]] {
    fail(status);
  }
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void raise(int status, const Parts&... cause) {
  fail(cafetto_raise(status, text(cause...).c_str()));
}

template <class... Parts>
[[noreturn]] void fault(const Parts&... cause) {
  raise(CAFETTO_FAULT, cause...);
}

// Makes a step of `body`, since no exception may reach the library.
template <class Body>
int attempt(Body&& body) noexcept {
  try {
    body();
    return 0;
  } catch (const Failure& failure) {
    return failure.status;
  } catch (const std::bad_alloc&) {
    return cafetto_raise(CAFETTO_FAULT, "out of memory");
  } catch (const std::exception& error) {
    return cafetto_raise(CAFETTO_FAULT, error.what());
  }
}

template <class Body>
void statement(const char* operation, Status&& status, Body body) {
  cafetto_statement(
      operation, [](void* context) { return attempt(*static_cast<Body*>(context)); }, &body,
      status.stat(), status.message());
}

template <class Body>
void statement(const char* operation, Body body) {
  statement(operation, Status(nullptr), body);
}

// For work before or beside one of the library's statements. If it fails, the job ends.
template <class Body>
void prepare(const char* operation, Body body) {
  if (const int status = attempt(body); status != 0) [[unlikely]] {
    statement(operation, [=] { fail(status); });
    __builtin_unreachable();
  }
}

// An optional integer, as the library takes it.
class Widened {
 public:
  explicit Widened(const int* number) : is_present_(number != nullptr) {
    if (is_present_) value_ = *number;
  }

  [[nodiscard]] const std::int64_t* get() const { return is_present_ ? &value_ : nullptr; }

 private:
  bool is_present_;
  std::int64_t value_ = 0;
};

[[gnu::always_inline]] inline const cafetto_layout& layout() {
  static constinit std::atomic<const cafetto_layout*> known{nullptr};
  const cafetto_layout* own = known.load(std::memory_order_acquire);
  if (own == nullptr) [[unlikely]] {
    known.store(own = cafetto_get_layout(), std::memory_order_release);
  }
  return *own;
}

inline int own_rank() { return layout().rank; }
inline bool shares_memory(int rank) {
  return layout().machines[rank] == layout().machines[own_rank()];
}
inline AddressRange shared_memory() { return {layout().shared_start, layout().shared_bytes}; }

inline int rank_of(int image, const cafetto_team* team = nullptr,
                   const std::int64_t* team_number = nullptr) {
  int rank = 0;
  check(cafetto_find_rank(image, team, team_number, &rank));
  return rank;
}

// The rank of an image that has stopped or failed, or -1.
inline int synchronize_survivors() {
  int departed = -1;
  check(cafetto_synchronize(&departed));
  return departed;
}

inline bool is_observed() { return layout().is_observed; }

}  // namespace cafetto::frontend
