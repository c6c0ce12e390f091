// The boundary that every entry point passes through: errors become STAT= or end the job.
#pragma once

#include <cstddef>
#include <exception>
#include <string_view>

#include "api/interface.hpp"
#include "core/coordination/segment.hpp"
#include "core/job/departures.hpp"
#include "core/job/direct_access.hpp"
#include "core/job/error.hpp"
#include "core/job/job.hpp"
#include "core/job/observer.hpp"
#include "core/lifecycle/start.hpp"

namespace cafetto {

int stat_value(core::Condition condition);

// A statement's STAT= and ERRMSG=, each null if absent.
struct Status {
  int* code = nullptr;
  char* message = nullptr;
  std::size_t message_length = 0;
};

void report(const char* operation, const Status& status, const std::exception& error) noexcept;

void begin_observed_statement(const char* operation);

template <class Body>
void statement(const char* operation, const Status& status, Body body) noexcept {
  core::ensure_started();
  if (core::observer != nullptr) [[unlikely]] {
    begin_observed_statement(operation);
  }
  try {
    body();
    if (status.code != nullptr) *status.code = 0;
  } catch (const std::exception& error) {
    report(operation, status, error);
  }
  if (core::observer != nullptr) [[unlikely]] {
    core::observer->end_statement();
  }
}

// One after which this image may see what others have done.
template <class Body>
void waiting_statement(const char* operation, const Status& status, Body body) noexcept {
  statement(operation, status, body);
  core::outdate_caches();
  core::end_direct_access_after_failure();
}

}  // namespace cafetto
