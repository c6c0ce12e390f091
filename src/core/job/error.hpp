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

}  // namespace cafetto::core
