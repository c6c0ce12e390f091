// In collectives, gfortran describes real(10) and real(16) alike.
#pragma once

#include <cstddef>

namespace cafetto::gfortran {

// The kind that CAFETTO_REAL16 or the processor fixes, or 0 if the values must tell.
int fixed_wide_kind();

// 10 or 16, from `parts` reals in each operand.
int guess_wide_kind(const std::byte* left, const std::byte* right, std::size_t parts);

}  // namespace cafetto::gfortran
