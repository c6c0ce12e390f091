// Moves the notes of affine uses before their loops, where each stands for all iterations.
#pragma once

#include "translator/instrument/rewording.hpp"
#include "translator/lower/translation.hpp"

namespace cafetto::translator {

class RangeHoister {
 public:
  explicit RangeHoister(Translation& file) : file_(file) {}

  // Takes out the uses that loops around their statement can report. They count as `origin`'s.
  void hoist(const Node& node, Uses& uses, const Node& origin);

  // For each statement in turn, after its uses. In `cell = first + i; x(cell) = 0` it learns that
  // the subscript is affine.
  void pass(const Node& node);

 private:
  void hoist_as_written(const Node& node, Uses& uses, const Node& origin);
  const Nest* nest_of(const Construct& loop);

  Translation& file_;
  std::map<const Construct*, std::optional<Nest>> nests_;
  Substitutions values_;  // of the integers that the latest assignments in a row have defined
};

// Where all ways into the construct pass them.
void put_before(Translation& file, const Node& first, const Lines& lines);

}  // namespace cafetto::translator
