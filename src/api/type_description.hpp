// A derived type, known only by the compiler's own procedures that copy and destroy its values.
#pragma once

#include <array>

#include "api/entry.hpp"

namespace cafetto::api {

// Fortran's cafetto_type.
struct TypeDescription {
  using Descriptor = std::array<std::uintptr_t, 59>;
  enum class Tables : Int { none, gfortran, flang };
  using Clone = void (*)(const Descriptor* original, void** copy);
  using Destroy = void (*)(Descriptor* value);

  Clone clone_procedure;
  Destroy destroy_procedure;
  Tables tables;  // that a value may point to
  // Unless 0, the procedures take a holder: a structure that is only the address of its allocatable
  // component, which is the value and has that many bytes.
  std::size_t held_bytes;
  std::size_t descriptor_words;
  Descriptor descriptor;  // of a CLASS(*) argument

  // The copy and its components come from malloc. It is a holder, if the type has one.
  [[nodiscard]] void* clone(const void* original) const;

  // `bytes` are those of one value, or of the whole array if that is what was described.
  void destroy(void* value, std::size_t bytes) const;
};
static_assert(sizeof(TypeDescription) == 64 * sizeof(Int));

}  // namespace cafetto::api
