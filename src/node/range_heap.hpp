// Hands out ranges of numbers by best fit, and merges them again when they come back.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "support/arithmetic.hpp"

namespace cafetto::node {

// Its state depends only on which ranges are out, not on the order of earlier calls. So images
// that hold the same coarrays give the next one the same place, whatever their teams did before.
// mimalloc's places depend on what was freed earlier.
class RangeHeap {
 public:
  explicit RangeHeap(AddressRange whole);

  // `size` is not 0.
  std::optional<std::uintptr_t> allocate(std::size_t size);

  // `start` came from allocate(). Returns the size.
  std::size_t release(std::uintptr_t start);

  // The allocated range that holds `address`; empty if there is none.
  [[nodiscard]] AddressRange enclosing(std::uintptr_t address) const;

 private:
  struct Piece {
    std::size_t size;
    bool free;
  };
  using Pieces = std::map<std::uintptr_t, Piece>;

  void merge_with_next(Pieces::iterator piece);

  Pieces pieces_;
  std::set<std::pair<std::size_t, std::uintptr_t>> free_by_size_;
};

}  // namespace cafetto::node
