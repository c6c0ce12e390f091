// Tells the observer of the transfers of gfortran 15 and 16. `length` is null except for strings.
#pragma once

#include "core/observer.hpp"
#include "frontend/gfortran/access.hpp"

namespace cafetto::gfortran {

// For a string, `size` is that of a character.
void observe_scalar_get(const Access& access, std::size_t size, const std::size_t* length);
void observe_scalar_put(const Access& access, Bytes value, const std::size_t* length);

// After the get.
void observe_array_get(const Access& access, const Descriptor& result, const std::size_t* length);
void observe_array_put(const Access& access, const Descriptor& value, const std::size_t* length);

// The local side of a scalar transfer.
void observe_own(core::Use use, AddressRange bytes);

}  // namespace cafetto::gfortran
