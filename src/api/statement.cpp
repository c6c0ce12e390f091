#include "api/statement.hpp"

#include <algorithm>
#include <new>
#include <string_view>

#include "core/job/deadlock.hpp"
#include "core/lifecycle/error_termination.hpp"
#include "core/lifecycle/termination.hpp"
#include "node/ending.hpp"
#include "os/error.hpp"
#include "os/modules.hpp"

namespace cafetto {

void begin_observed_statement(const char* operation) {
  core::observer->begin_statement(operation, os::caller_of_library(__builtin_frame_address(0)));
}

void stop_statement(int status, std::string_view report) noexcept {
  os::write_all(STDERR_FILENO, report);
  statement("STOP", {}, [&] { status = core::stop_image(status); });
  node::exit_image(status);
}

void report(const char* operation, const Status& status, const std::exception& error) noexcept {
  if (const auto* deadlock = dynamic_cast<const core::Deadlock*>(&error)) {
    core::end_job_with_deadlock(operation, *deadlock);
  }
  const auto* known = dynamic_cast<const core::Error*>(&error);
  const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  const std::string_view cause = out_of_memory ? "out of memory" : error.what();
  if (known == nullptr || known->condition == core::Condition::fault || status.code == nullptr) {
    core::end_job_with_fault(operation, cause);
  }
  *status.code = stat_value(known->condition);
  if (status.message == nullptr) return;
  std::fill_n(status.message, status.message_length, ' ');
  cause.copy(status.message, status.message_length);
}

}  // namespace cafetto
