#include "diagnostics/check/footprint.hpp"

#include <span>

namespace cafetto::diagnostics {

std::optional<Footprint> Footprint::of(const core::Section& section) {
  std::array<Repeat, core::max_dims> all;
  std::size_t rank = 0;
  for (const core::Dim& dim : section) {
    if (dim.offsets != nullptr) return {};
    all[rank++] = {static_cast<std::size_t>(dim.extent),
                   static_cast<std::size_t>(std::abs(dim.stride))};
  }
  std::ranges::sort(std::span(all).first(rank), {}, &Repeat::stride);
  Footprint footprint{section.span().start, section.type.bytes, {}};
  std::size_t used = 0;
  for (const Repeat& repeat : std::span(all).first(rank)) {
    if (used == 0 && repeat.stride <= footprint.run) {
      footprint.run += (repeat.count - 1) * repeat.stride;
    } else if (repeat.count > 1) {
      if (used == footprint.repeats.size()) return {};
      footprint.repeats[used++] = repeat;
    }
  }
  return footprint;
}

PageBits Footprint::bits_in(std::uint64_t page) const {
  PageBits bits{};
  fill(bits, page * page_bytes, start, repeats.size());
  return bits;
}

std::size_t Footprint::reach(std::size_t depth) const {
  std::size_t bytes = run;
  for (const Repeat& repeat : std::span(repeats).first(depth))
    bytes += (repeat.count - 1) * repeat.stride;
  return bytes;
}

std::size_t Footprint::copies_below(std::uintptr_t low, std::uintptr_t base,
                                    std::size_t depth) const {
  const auto [count, stride] = repeats[depth - 1];
  const std::uintptr_t first_end = base + reach(depth - 1);
  if (first_end > low) return 0;
  return count == 1 ? 1 : (low - first_end) / stride + 1;
}

std::uintptr_t Footprint::first_byte_from(std::uintptr_t low, std::uintptr_t base,
                                          std::size_t depth) const {
  if (depth == 0) return std::max(base, low);
  const auto [count, stride] = repeats[depth - 1];
  std::uintptr_t first = UINTPTR_MAX;
  for (std::size_t index = copies_below(low, base, depth);
       index < count && base + index * stride < first; ++index)
    first = std::min(first, first_byte_from(low, base + index * stride, depth - 1));
  return first;
}

void Footprint::fill(PageBits& bits, std::uintptr_t low, std::uintptr_t base,
                     std::size_t depth) const {
  const std::uintptr_t high = low + page_bytes;
  if (depth == 0) {
    const std::uintptr_t first = std::max(base, low);
    const std::uintptr_t end = std::min(base + run, high);
    if (first < end) set_bits(bits.data(), first - low, end - first);
    return;
  }
  const auto [count, stride] = repeats[depth - 1];
  for (std::size_t index = copies_below(low, base, depth);
       index < count && base + index * stride < high; ++index)
    fill(bits, low, base + index * stride, depth - 1);
}

}  // namespace cafetto::diagnostics
