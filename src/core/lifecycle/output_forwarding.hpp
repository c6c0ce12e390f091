// Under an MPI launcher, which may cut lines anywhere, standard output goes through rank 0.
#pragma once

namespace cafetto::core {

void start_output_forwarding();

// Both give the image its own standard output back. The second needs no other image.
void finish_output_forwarding();
void abandon_output_forwarding();

}  // namespace cafetto::core
