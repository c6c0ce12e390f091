#include "frontend/gfortran/wide_reals.hpp"

#include <array>
#include <cfloat>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "support/settings.hpp"

namespace cafetto::gfortran {
namespace {

// An x87 number has its explicit leading bit set, and six bytes of padding that hold anything.
// Their top two are where real(16) has its exponent.
class WideReal {
 public:
  explicit WideReal(const std::byte* value) { std::memcpy(words_.data(), value, sizeof words_); }

  // As real(16) it would be below 1e-4931.
  [[nodiscard]] bool is_x87_with_clean_padding() const {
    return has_leading_bit() && (words_[1] & exponent_mask) != 0 && words_[1] >> 48U == 0;
  }
  // From 1e-77 to 1e77.
  [[nodiscard]] bool is_ordinary_as_x87() const {
    return has_leading_bit() && distance_from_one(words_[1]) <= 256;
  }
  // Not from 1e-1000 to 1e1000.
  [[nodiscard]] bool is_extreme_as_quad() const {
    return distance_from_one(words_[1] >> 48U) > 3322;
  }

 private:
  static constexpr std::uint64_t exponent_mask = 0x7FFF;

  static int distance_from_one(std::uint64_t exponent) {
    return std::abs(static_cast<int>(exponent & exponent_mask) - 0x3FFF);
  }
  [[nodiscard]] bool has_leading_bit() const { return words_[0] >> 63U == 1; }

  std::array<std::uint64_t, 2> words_{};
};

bool look_like_x87(const WideReal& a, const WideReal& b) {
  return a.is_x87_with_clean_padding() || b.is_x87_with_clean_padding() ||
         (a.is_ordinary_as_x87() && b.is_ordinary_as_x87() &&
          (a.is_extreme_as_quad() || b.is_extreme_as_quad()));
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
    if (look_like_x87(WideReal(left + 16 * part), WideReal(right + 16 * part))) return 10;
  }
  return 16;
}

}  // namespace cafetto::gfortran
