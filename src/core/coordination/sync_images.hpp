// Synchronization between pairs of images. SYNC ALL and SYNC TEAM are in collectives.hpp.
#pragma once

#include <span>

#include "core/coordination/segment.hpp"

namespace cafetto::core {

void start_image_synchronization();

void sync_images(std::span<const int> images, Stat stat);
void sync_with_every_image(Stat stat);
void sync_memory();

// The two halves of SYNC IMAGES, with counts of their own. A notification orders only the puts to
// its own target, and so never waits.
void sync_notify(int rank);
void sync_wait(int rank);

}  // namespace cafetto::core
