// Addresses that Fortran has no way to ask for.
#include "api/entry.hpp"

namespace cafetto::api {
namespace {

void find_descriptor(const void* variable, std::uintptr_t* descriptor) {
  *descriptor = address_of(variable);
}

}  // namespace

CAFETTO_EXPORT std::uintptr_t cafetto_address(const void* variable) { return address_of(variable); }

CAFETTO_EXPORT std::uintptr_t cafetto_object_address(const std::uintptr_t* descriptor) {
  return *descriptor;
}
CAFETTO_FORTRAN_NAMES(cafetto_object_address);

CAFETTO_EXPORT std::uintptr_t cafetto_scalar_address(const std::uintptr_t* descriptor) {
  return *descriptor;
}
CAFETTO_FORTRAN_NAMES(cafetto_scalar_address);

CAFETTO_EXPORT decltype(&find_descriptor) cafetto_descriptor_finder() { return find_descriptor; }

CAFETTO_EXPORT void cafetto_impure() {}

}  // namespace cafetto::api
