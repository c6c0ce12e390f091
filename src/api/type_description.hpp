// A derived type, known only by the compiler's own procedures that copy and destroy its values.
#pragma once

#include <array>

#include "api/entry.hpp"

namespace cafetto::api {

// Fortran's cafetto_type.
struct TypeDescription {
  using Descriptor = std::array<std::uintptr_t, 60>;
  enum class Tables : Int { none, gfortran, flang };
  using Clone = void (*)(const Descriptor* original, void** copy);
  using Destroy = void (*)(Descriptor* value);

  Clone clone_procedure;
  Destroy destroy_procedure;
  Tables tables;  // that a value may point to
  std::size_t descriptor_words;
  Descriptor descriptor;  // of a CLASS(*) argument

  // The copy and its components come from malloc.
  [[nodiscard]] void* clone(const void* original) const {
    Descriptor argument = descriptor;
    argument[0] = address_of(original);
    void* copy = nullptr;
    clone_procedure(&argument, &copy);
    return copy;
  }

  void destroy(void* value) const {
    Descriptor argument = descriptor;
    argument[0] = address_of(value);
    destroy_procedure(&argument);
  }
};
static_assert(sizeof(TypeDescription) == 64 * sizeof(Int));

}  // namespace cafetto::api
