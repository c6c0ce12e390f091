// Each thread's copies of structures that it cannot read in place. They last until the segment
// ends.
#pragma once

#include "support/arithmetic.hpp"

namespace cafetto::api {

// The copy stays where it is until this thread's next call.
const std::byte* cached_structure(int rank, AddressRange structure);

// For a put of this thread.
void outdate_structures(int rank, AddressRange written);

}  // namespace cafetto::api
