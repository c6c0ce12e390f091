// Contiguous puts and gets between nodes that pass through no batch.
#pragma once

#include "core/data/section.hpp"

namespace cafetto::core {

// Offsets at which every image has the same coarray, which an adapter may therefore reach. An image
// registers a part when another first asks. All withdraw it after the same synchronization.
void expose(AddressRange offsets);
void withdraw(AddressRange offsets);

// The sections have the same type and size. These return false if they leave the work to batches.
bool put_directly(int rank, const Section& far, const Section& from);
bool get_directly(const Section& to, int rank, const Section& far);

}  // namespace cafetto::core
