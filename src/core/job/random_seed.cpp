#include "core/job/random_seed.hpp"

#include <array>

#include "core/job/job.hpp"

namespace cafetto::core {
namespace {

// SplitMix64, to spread a small seed over the generator's state.
std::uint64_t next_mixed(std::uint64_t& state) {
  std::uint64_t z = state += 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30U) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27U) * 0x94D049BB133111EB;
  return z ^ z >> 31U;
}

}  // namespace

void make_random_seed(std::span<std::uint32_t> seed, bool repeatable, bool image_distinct) {
  static std::array<std::uint64_t, 2> calls{};  // the two modes must not disturb each other
  std::uint64_t state = repeatable ? 0 : job.seed + ++calls[image_distinct ? 1 : 0];
  state = next_mixed(state) + (image_distinct ? static_cast<std::uint64_t>(job.rank) + 1 : 0);
  for (std::uint32_t& word : seed) word = static_cast<std::uint32_t>(next_mixed(state));
}

}  // namespace cafetto::core
