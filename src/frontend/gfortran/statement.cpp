#include "frontend/gfortran/statement.hpp"

#include <algorithm>
#include <new>
#include <string_view>

namespace cafetto::gfortran {
namespace {

using core::Condition;

int stat_value(Condition condition) {
  switch (condition) {
    case Condition::stopped_image: return stat_stopped_image;
    case Condition::failed_image: return stat_failed_image;
    case Condition::locked: return 1;
    case Condition::locked_by_other: return 2;
    case Condition::unlocked: return 0;  // gfortran's STAT_UNLOCKED really is 0
    case Condition::unlocked_failed_image: return 6002;
    case Condition::no_memory: return 5014;  // as for an ordinary ALLOCATE
    default: return 6100;
  }
}

}  // namespace

void report(const char* operation, const Status& status, const std::exception& error) noexcept {
  const auto* known = dynamic_cast<const core::Error*>(&error);
  const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  const std::string_view cause = out_of_memory ? "out of memory" : error.what();
  if (known == nullptr || known->condition == Condition::fault || status.code == nullptr) {
    core::end_job_with_fault(operation, cause);
  }
  *status.code = stat_value(known->condition);
  if (status.message == nullptr) return;
  std::fill_n(status.message, status.message_length, ' ');
  cause.copy(status.message, status.message_length);
}

}  // namespace cafetto::gfortran
