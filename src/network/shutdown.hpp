// The orderly end of all traffic.
#pragma once

namespace cafetto::network {

// Returns when all images have called it or are lost. They serve each other, and keep calling
// `meanwhile`.
void wait_for_all_images(void (*meanwhile)());

// Call next, once no handler sends anything any more. Leaves no message under way, unless an image
// is lost.
void drain();

}  // namespace cafetto::network
