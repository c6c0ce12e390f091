// Where the images of a machine map their memory, and how much of it the system's limits allow.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "support/arithmetic.hpp"

namespace cafetto::node {

// Returns when every image of the machine has called it or departed. Fills in the rest of `here`.
void map_images();

// Under a limit on address space, and under Valgrind, which keeps a shadow of all that is mapped,
// the coarray regions are mapped only as far as this image uses its own. This sets how far, in
// whole huge pages. Returns false, and changes nothing, if the limit forbids it.
bool map_coarrays(std::size_t bytes);

// For a handler of SIGSEGV. A pointer component may lead to a coarray of another team, beyond this
// image's own. Returns true if it has mapped the address now.
bool map_coarrays_up_to(const void* address);

std::vector<AddressRange> mapped_parts();

// To follow a refusal of memory: " under ..." with each limit that may have caused it, or nothing.
std::string limits_in_force();

}  // namespace cafetto::node
