// The bytes of a section, in a form whose size does not depend on theirs.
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

  // Nothing if it has vector subscripts or too many dimensions. It must not be empty.
  static std::optional<Footprint> of(const core::Section& section);

  [[nodiscard]] std::uint64_t first_page() const { return start / page_bytes; }
  [[nodiscard]] std::uint64_t last_page() const {
    return (start + reach(repeats.size()) - 1) / page_bytes;
  }
  [[nodiscard]] PageBits bits_in(std::uint64_t page) const;

  // Calls `visit(page, bits)` for each page with some of the bytes.
  template <class Visit>
  void for_each_page(Visit visit) const {
    for (std::uintptr_t byte = start; byte != UINTPTR_MAX;) {
      const std::uint64_t page = byte / page_bytes;
      visit(page, bits_in(page));
      byte = first_byte_from((page + 1) * page_bytes, start, repeats.size());
    }
  }

  auto operator<=>(const Footprint&) const = default;

  std::uintptr_t start;
  std::size_t run;                // of adjacent bytes
  std::array<Repeat, 4> repeats;  // each repeats all before it

 private:
  // These see only the first `depth` repeats, which begin at `base`.
  [[nodiscard]] std::size_t reach(std::size_t depth) const;
  [[nodiscard]] std::size_t copies_below(std::uintptr_t low, std::uintptr_t base,
                                         std::size_t depth) const;
  [[nodiscard]] std::uintptr_t first_byte_from(std::uintptr_t low, std::uintptr_t base,
                                               std::size_t depth) const;
  void fill(PageBits& bits, std::uintptr_t low, std::uintptr_t base, std::size_t depth) const;
};

}  // namespace cafetto::diagnostics
