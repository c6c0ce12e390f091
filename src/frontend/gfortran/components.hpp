// Allocatable and pointer components of coarrays. Their memory is plain malloc memory, because
// gfortran also passes it to free and realloc, and moves malloc's blocks into them.
#pragma once

#include <cstddef>

#include "frontend/gfortran/abi.hpp"
#include "support/arithmetic.hpp"

namespace cafetto::gfortran {

// `slot` is the component's token.
void register_component(void** slot, const Descriptor& descriptor);
void allocate_component(void** slot, Descriptor& descriptor, std::size_t bytes);

// Refuses unless the component is an array whose descriptor is known.
void deallocate_component(void** slot);

// Call for a new coarray, since an earlier one may have had components at those addresses.
void forget_components(AddressRange coarray);

}  // namespace cafetto::gfortran
