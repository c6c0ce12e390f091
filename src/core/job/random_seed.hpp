// The seeds of RANDOM_INIT.
#pragma once

#include <cstdint>
#include <span>

namespace cafetto::core {

void make_random_seed(std::span<std::uint32_t> seed, bool repeatable, bool image_distinct);

}  // namespace cafetto::core
