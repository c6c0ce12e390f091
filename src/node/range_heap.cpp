#include "node/range_heap.hpp"

#include <iterator>

#include "support/assert.hpp"

namespace cafetto::node {

RangeHeap::RangeHeap(AddressRange whole)
    : pieces_{{whole.start, {whole.size, true}}}, free_by_size_{{whole.size, whole.start}} {}

std::optional<std::uintptr_t> RangeHeap::allocate(std::size_t size) {
  CAFETTO_ASSERT(size != 0);
  const auto fit = free_by_size_.lower_bound({size, 0});
  if (fit == free_by_size_.end()) return std::nullopt;
  const auto [available, start] = *fit;
  free_by_size_.erase(fit);
  pieces_[start] = {size, false};
  if (available > size) {
    pieces_[start + size] = {available - size, true};
    free_by_size_.emplace(available - size, start + size);
  }
  return start;
}

std::size_t RangeHeap::release(std::uintptr_t start) {
  auto piece = pieces_.find(start);
  CAFETTO_ASSERT(piece != pieces_.end() && !piece->second.free);
  const std::size_t size = piece->second.size;
  piece->second.free = true;
  if (const auto next = std::next(piece); next != pieces_.end() && next->second.free) {
    free_by_size_.erase({next->second.size, next->first});
    merge_with_next(piece);
  }
  if (piece != pieces_.begin() && std::prev(piece)->second.free) {
    --piece;
    free_by_size_.erase({piece->second.size, piece->first});
    merge_with_next(piece);
  }
  free_by_size_.emplace(piece->second.size, piece->first);
  return size;
}

AddressRange RangeHeap::enclosing(std::uintptr_t address) const {
  const auto after = pieces_.upper_bound(address);
  if (after == pieces_.begin()) return {};
  const auto& [start, piece] = *std::prev(after);
  if (piece.free || address - start >= piece.size) return {};
  return {start, piece.size};
}

void RangeHeap::merge_with_next(Pieces::iterator piece) {
  const auto next = std::next(piece);
  CAFETTO_ASSERT(piece->first + piece->second.size == next->first);
  piece->second.size += next->second.size;
  pieces_.erase(next);
}

}  // namespace cafetto::node
