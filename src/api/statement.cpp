#include "api/statement.hpp"

#include <algorithm>
#include <new>
#include <string>

#include "api/adapter.hpp"
#include "core/job/deadlock.hpp"
#include "core/lifecycle/error_termination.hpp"
#include "node/mapping.hpp"
#include "os/modules.hpp"
#include "support/assert.hpp"

namespace cafetto {

namespace {

// The first return address outside this library and the adapter, whose frames all keep frame
// pointers.
const void* call_site_of(const void* frame) {
  static const AddressRange own = os::module_holding(&api::adapter).range;
  struct Frame {  // on x86-64 and AArch64 alike
    const Frame* caller;
    const void* return_address;
  };
  const auto* next = static_cast<const Frame*>(frame);
  while (own.contains(next->return_address) || api::adapter.code.contains(next->return_address))
    next = next->caller;
  return next->return_address;
}

}  // namespace

void begin_observed_statement(const char* operation) {
  core::observer->begin_statement(operation, call_site_of(__builtin_frame_address(0)));
}

void report(const char* operation, const Status& status, const std::exception& error) noexcept {
  if (const auto* deadlock = dynamic_cast<const core::Deadlock*>(&error)) {
    core::end_job_with_deadlock(operation, *deadlock);
  }
  const auto* known = dynamic_cast<const core::Error*>(&error);
  const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  const std::string cause =
      out_of_memory ? "out of memory" + node::limits_in_force() : error.what();
  if (known == nullptr || known->condition == core::Condition::fault || status.code == nullptr) {
    core::end_job_with_fault(operation, cause);
  }
  CAFETTO_ASSERT(known->condition != core::Condition::ok);
  *status.code = stat_value(known->condition);
  if (status.message == nullptr) return;
  std::fill_n(status.message, status.message_length, ' ');
  cause.copy(status.message, status.message_length);
}

}  // namespace cafetto
