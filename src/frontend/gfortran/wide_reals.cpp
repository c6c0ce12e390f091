#include "frontend/gfortran/wide_reals.hpp"

#include <array>
#include <cfloat>
#include <cstdint>
#include <cstring>

#include "support/settings.hpp"

namespace cafetto::gfortran {
namespace {

// An x87 number has its explicit leading bit set and six bytes of padding, whose top two are nearly
// always zero. Read as real(16), such bits would be below 1e-4931.
bool looks_like_x87(const std::byte* value) {
  std::array<std::uint64_t, 2> words{};
  std::memcpy(words.data(), value, sizeof words);
  return words[0] >> 63U == 1 && (words[1] & 0x7FFFU) != 0 && words[1] >> 48U == 0;
}

}  // namespace

int fixed_wide_kind() {
  static const int kind = [] {
    const std::string setting = text_setting(Setting::real16);
    if (LDBL_MANT_DIG != 64 || setting == "16") return 16;
    return setting == "10" ? 10 : 0;
  }();
  return kind;
}

int guess_wide_kind(const std::byte* left, const std::byte* right, std::size_t parts) {
  for (std::size_t part = 0; part < parts; ++part) {
    if (looks_like_x87(left + 16 * part) || looks_like_x87(right + 16 * part)) return 10;
  }
  return 16;
}

}  // namespace cafetto::gfortran
