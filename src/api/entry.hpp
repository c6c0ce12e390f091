// What the entry points have in common.
#pragma once

#include <cstdint>

#include "api/c_descriptor.hpp"
#include "api/statement.hpp"
#include "core/coordination/team.hpp"
#include "core/coordination/team_value.hpp"

namespace cafetto::api {

using Int = std::int64_t;
using core::job;

// Compilers add up to two underscores to the name of a procedure without BIND(C).
#define CAFETTO_FORTRAN_NAMES(name)                            \
  CAFETTO_EXPORT [[gnu::alias(#name)]] decltype(name) name##_; \
  CAFETTO_EXPORT [[gnu::alias(#name)]] decltype(name) name##__

constexpr std::size_t errmsg_length = CAFETTO_MESSAGE_LENGTH;

inline Status status_of(int* stat, char* message) { return {stat, message, errmsg_length}; }

using TeamVariable = core::TeamValue;

inline core::Team& team_or_current(const TeamVariable* team) {
  return team == nullptr ? core::current_team() : core::team_from_handle(*team);
}

// Too large a number stays too large.
int narrowed(Int number);

// For functions and for the steps before a transfer, which no observer needs to hear of.
template <class Body>
auto inquiry(const char* operation, Body body) noexcept {
  core::ensure_started();
  try {
    return body();
  } catch (const std::exception& error) {
    report(operation, {}, error);
    __builtin_unreachable();
  }
}

// The categories have the same numbers in Fortran.
inline core::Category category_of(Int category) { return static_cast<core::Category>(category); }

inline core::Stat presence_of(const int* stat) {
  return stat == nullptr ? core::Stat::absent : core::Stat::present;
}

}  // namespace cafetto::api
