// The orderly end of all traffic.
#pragma once

namespace cafetto::network {

// Returns when all images have called it or are lost. They serve each other meanwhile.
void wait_for_all_images(int rank, int size);

// Call next, once no handler sends anything any more. Leaves no message under way, unless an image
// is lost.
void drain(int rank, int size);

}  // namespace cafetto::network
