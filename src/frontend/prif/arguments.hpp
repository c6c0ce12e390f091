// The arguments of PRIF's procedures, as Flang 22 passes them: pointers, null when absent.
#pragma once

#include "api/c_descriptor.hpp"
#include "api/statement.hpp"
#include "core/coordination/team.hpp"
#include "core/coordination/team_value.hpp"

namespace cafetto::prif {

// Flang passes a copy of an allocatable ERRMSG's descriptor, so that one too can only be filled.
inline Status status_of(int* stat, const CDescriptor* message, const CDescriptor* allocatable) {
  const CDescriptor* given = message != nullptr ? message : allocatable;
  if (given == nullptr) return {stat};
  return {stat, static_cast<char*>(given->data), given->element_bytes};
}

// A team variable is one word, which comes in a descriptor.
inline void*& handle_in(const CDescriptor& team) { return *static_cast<void**>(team.data); }

inline core::Team& team_or_current(const CDescriptor* team) {
  return team == nullptr ? core::current_team() : core::team_from_handle(handle_in(*team));
}

// With the type that the descriptor gives; opaque if no collective can compute with it.
core::Section typed_section(const CDescriptor& array);

}  // namespace cafetto::prif
