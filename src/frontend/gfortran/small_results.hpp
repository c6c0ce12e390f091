// On x86-64 a derived type of up to 16 bytes is returned in integer or in vector registers,
// depending on its components, of which gfortran tells nothing.
#pragma once

#include <cstddef>

namespace cafetto::gfortran {

// Calls the pure `function` with two arguments by reference, and works out from the registers what
// it returned. Faults rather than guess.
void call_for_small_result(void (*function)(), std::byte* result, const std::byte* left,
                           const std::byte* right, std::size_t size);

}  // namespace cafetto::gfortran
