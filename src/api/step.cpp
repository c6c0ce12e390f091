// Statements that a client makes from steps, and the steps that concern images.
#include "api/step.hpp"

#include <exception>
#include <utility>

#include "core/coordination/collectives.hpp"
#include "node/mapping.hpp"
#include "support/assert.hpp"

namespace cafetto::api {
namespace {

thread_local std::exception_ptr kept_error;

core::Condition condition_of(int status) {
  using enum core::Condition;
  for (const auto condition : {stopped_image, failed_image, locked, locked_by_other, unlocked,
                               unlocked_failed_image, no_memory, other}) {
    if (stat_value(condition) == status) return condition;
  }
  return fault;
}

}  // namespace

int keep_current_error() noexcept {
  kept_error = std::current_exception();
  try {
    throw;
  } catch (const core::Error& error) {
    return error.condition == core::Condition::fault ? CAFETTO_FAULT : stat_value(error.condition);
  } catch (...) {
    return CAFETTO_FAULT;
  }
}

void rethrow_if_failed(int status) {
  if (status == 0) [[likely]] {
    return;
  }
  if (!kept_error) core::fault("a client of libcafetto returned ", status, ", but no step failed");
  std::rethrow_exception(std::exchange(kept_error, nullptr));
}

CAFETTO_EXPORT void cafetto_statement(const char* operation, int (*body)(void* context),
                                      void* context, int* stat, char* message) {
  waiting_statement(operation, status_of(stat, message), [&] { rethrow_if_failed(body(context)); });
}

CAFETTO_EXPORT int cafetto_raise(int status, const char* cause) {
  return step([&] {
    const bool lacks_memory = status == CAFETTO_STAT_NO_MEMORY;
    core::raise(condition_of(status), cause, lacks_memory ? node::limits_in_force() : "");
  });
}

CAFETTO_EXPORT const cafetto_layout* cafetto_get_layout() {
  core::ensure_started();
  static const cafetto_layout layout{job.rank,
                                     job.node_leaders,
                                     job.coarray_bases,
                                     node::here.coarray_region(node::here.index).size,
                                     node::here.mapping.start,
                                     node::here.mapping.size,
                                     core::observer != nullptr,
                                     core::observer != nullptr && core::observer->wants_addresses};
  return &layout;
}

CAFETTO_EXPORT int cafetto_find_rank(Int image, const TeamVariable* team, const Int* team_number,
                                     int* rank) {
  return step([&] {
    *rank = team_number == nullptr ? team_or_current(team).rank_of(image)
                                   : core::rank_in_sibling(*team_number, narrowed(image));
    core::require_not_failed(*rank);
  });
}

CAFETTO_EXPORT int cafetto_synchronize(int* departed_rank) {
  return step([&] { *departed_rank = core::synchronize_survivors(core::current_team()); });
}

CAFETTO_EXPORT int cafetto_raise_departure(int rank) {
  CAFETTO_ASSERT(rank >= 0 && rank < job.size);
  return step([&] { core::raise_departed(rank); });
}

}  // namespace cafetto::api
