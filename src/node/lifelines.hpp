// Lets the images of a node notice each other's death where no supervisor does. Each holds a robust
// mutex, which the kernel releases however the process ends, and waits for the next one's.
#pragma once

namespace cafetto::node {

// Returns a shared object for the images of a node.
int create_lifelines(int images);

// Takes this image's. Call once `here` is filled in.
void hold_lifeline(int object);

// Call once all images hold theirs. For each image that ends without passing through exit(), or by
// a signal sent to it alone, `on_killed` runs on a thread of at least one survivor.
void watch_lifelines(void (*on_killed)(int index));

}  // namespace cafetto::node
