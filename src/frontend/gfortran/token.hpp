// What gfortran keeps for each coarray and hands back with every access.
#pragma once

#include <vector>

#include "core/coordination/team.hpp"
#include "core/coordination/team_value.hpp"
#include "core/data/coarray.hpp"
#include "frontend/gfortran/abi.hpp"

namespace cafetto::gfortran {

struct Token : core::Coarray {
  Registration registration = Registration::static_data;
  TypeCode type{};
  std::size_t element_bytes = 0;
  // Of an allocatable coarray: the descriptor it was allocated in, which MOVE_ALLOC can outdate,
  // how far into a descriptor the token lies, and a copy of the bounds.
  Descriptor* descriptor = nullptr;
  std::ptrdiff_t place_in_descriptor = 0;
  std::vector<Bounds> bounds;
};

inline const Token& allocated(const Token* token) {
  if (token == nullptr || token->offset == 0) core::fault("the coarray is not allocated");
  return *token;
}

// Entry points pass a team now by value and now by address.
inline core::Team& team_or_current(const void* team) {
  if (team == nullptr) return core::current_team();
  return core::team_from_handle(core::is_team_handle(team) ? team
                                                           : *static_cast<void* const*>(team));
}

// For the entry points in which image 0 stands for the executing image.
inline int rank_or_own(int image) {
  return image == 0 ? core::job.rank : core::current_team().rank_of(image);
}

}  // namespace cafetto::gfortran
