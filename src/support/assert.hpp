// Invariants. They are checked in builds with CAFETTO_ASSERTIONS or a sanitizer, and otherwise only
// compiled. What depends on a user's input or on another process is an error, not an invariant.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace cafetto {

#ifdef CAFETTO_ASSERTIONS
constexpr bool checks_assertions = true;
#else
constexpr bool checks_assertions = false;
#endif

[[noreturn]] inline void fail_assertion(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "cafetto: %s:%d: internal error: %s does not hold\n", file, line, condition);
  std::abort();
}

}  // namespace cafetto

#define CAFETTO_ASSERT(condition)               \
  (!::cafetto::checks_assertions || (condition) \
       ? void()                                 \
       : ::cafetto::fail_assertion(#condition, __FILE__, __LINE__))
