// Allocatable and pointer components of coarrays. Their memory is plain malloc memory, because
// gfortran also passes it to free and realloc, and moves malloc's blocks into them.
#pragma once

#include <cstddef>

#include "frontend/gfortran/abi.hpp"

namespace cafetto::gfortran {

// `slot` is the component's token.
void register_component(void** slot, const Descriptor& descriptor);
void allocate_component(void** slot, Descriptor& descriptor, std::size_t bytes);
void deallocate_component(void** slot);

// The size of a deferred-length string, which gfortran 12 to 14 do not pass. `pointer` is the
// component and `slot` its token, on any image whose memory this one can read.
std::size_t deferred_string_bytes(void* const* pointer, void* const* slot, int kind);

}  // namespace cafetto::gfortran
