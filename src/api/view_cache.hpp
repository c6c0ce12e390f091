// Each thread's copies of structures that it cannot read in place. They last until the segment
// ends, or as long as their leases.
#pragma once

#include "support/arithmetic.hpp"

namespace cafetto::api {

// Another image's put of a whole structure may nullify a pointer in it, which no lease covers and
// only an inquiry may see.
enum class Freshness : bool { for_access, for_inquiry };

// The copy stays where it is until this thread's next call.
const std::byte* cached_structure(int rank, AddressRange structure, Freshness freshness);

// For a put of this thread.
void outdate_structures(int rank, AddressRange written);

}  // namespace cafetto::api
