// The bytes of a large section, in a form whose size does not depend on theirs.
#pragma once

#include <compare>
#include <optional>

#include "core/data/section.hpp"
#include "diagnostics/check/page_bits.hpp"

namespace cafetto::diagnostics {

struct Footprint {
  struct Repeat {
    std::size_t count = 1;
    std::size_t stride = 0;
    auto operator<=>(const Repeat&) const = default;
  };

  // Nothing if the section is irregular, or so small or sparse that its pages' bits are cheaper.
  static std::optional<Footprint> of(const core::Section& section);

  [[nodiscard]] std::uint64_t first_page() const { return start / page_bytes; }
  [[nodiscard]] std::uint64_t last_page() const {
    return (start + reach(repeats.size()) - 1) / page_bytes;
  }
  [[nodiscard]] PageBits bits_in(std::uint64_t page) const;

  auto operator<=>(const Footprint&) const = default;

  std::uintptr_t start;
  std::size_t run;                // of adjacent bytes
  std::array<Repeat, 4> repeats;  // each repeats all before it

 private:
  // From the first byte to behind the last, with only so many of the repeats.
  [[nodiscard]] std::size_t reach(std::size_t depth) const;
  void fill(PageBits& bits, std::uintptr_t low, std::uintptr_t base, std::size_t depth) const;
};

}  // namespace cafetto::diagnostics
