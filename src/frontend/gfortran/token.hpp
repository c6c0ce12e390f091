// What gfortran keeps for each coarray and hands back with every access.
#pragma once

#include <vector>

#include "frontend/gfortran/abi.hpp"
#include "frontend/gfortran/adapter.hpp"

namespace cafetto::gfortran {

inline AddressRange memory_on(int rank, const cafetto_coarray& coarray) {
  return {layout().coarray_bases[rank] + coarray.offset, coarray.size};
}

struct Token : cafetto_coarray {
  std::uintptr_t own_address = 0;
  Registration registration = Registration::static_data;
  TypeCode type{};
  std::size_t element_bytes = 0;
  // Of an allocatable coarray: the descriptor it was allocated in, which MOVE_ALLOC can outdate,
  // how far into a descriptor the token lies, and a copy of the bounds.
  Descriptor* descriptor = nullptr;
  std::ptrdiff_t place_in_descriptor = 0;
  std::vector<Bounds> bounds;
};

inline bool is_allocated(const Token* token) { return token != nullptr && token->offset != 0; }

inline const Token& allocated(const Token* token) {
  if (!is_allocated(token)) fault("the coarray is not allocated");
  return *token;
}

// One entry point gets a team by value from gfortran, and by address from the module opencoarrays.
// Others differ between versions.
class TeamArgument {
 public:
  explicit TeamArgument(const void* team) : value_(const_cast<void*>(team)) {}

  // Null if it is absent.
  [[nodiscard]] const cafetto_team* get() const {
    if (value_ == nullptr) return nullptr;
    return cafetto_is_team(value_) ? &value_ : static_cast<const cafetto_team*>(value_);
  }

 private:
  cafetto_team value_;
};

}  // namespace cafetto::gfortran
