// An accessor follows pointers with plain loads. On the calling image that is right only if all
// that it can reach is in the shared mapping.
#pragma once

#include <cstdint>

#include "support/arithmetic.hpp"

namespace cafetto::gfortran {

// Whether the word could be the address of something in this process or in the mapping.
bool may_be_address(std::uintptr_t word);

// Proves, for a small enough object, that no chain of pointers from it ends in memory that this
// process has too but does not share. Any word may be a pointer, so false is not a disproof.
bool leads_only_to_shared_memory(AddressRange object);

}  // namespace cafetto::gfortran
