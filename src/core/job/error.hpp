// The one way in which the core reports trouble. Front ends catch it, and either fill STAT= and
// ERRMSG= or end the job.
#pragma once

#include <stdexcept>
#include <string>

#include "support/text.hpp"

namespace cafetto::core {

enum class Condition {
  ok,
  stopped_image,
  failed_image,
  locked,
  locked_by_other,
  unlocked,
  unlocked_failed_image,
  no_memory,
  other,  // for STAT= too, but the standard gives it no name
  fault,  // a mistake in the program: ends the job even with STAT=
};

struct Error : std::runtime_error {
  Error(Condition condition, const std::string& cause)
      : std::runtime_error(cause), condition(condition) {}
  Condition condition;
};

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void raise(Condition condition, const Parts&... cause) {
  throw Error(condition, text(cause...));
}

template <class... Parts>
[[noreturn]] void fault(const Parts&... cause) {
  raise(Condition::fault, cause...);
}

// Ends the job from a handler, for a call that has long returned to `call_site`. The image ends
// soon. Defined with the rest of error termination, in core/lifecycle.
void report_late_fault(std::string_view operation, std::string_view cause, const void* call_site);

}  // namespace cafetto::core
