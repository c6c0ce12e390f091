// The loop over a nest's strips, and the checks of each.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

class StripWriter {
 public:
  StripWriter(Translation& file, const Strips& strips);

  // Opens the loop, for those bounds of the outer one, and sets `holds` if checks are possible.
  [[nodiscard]] Lines opening(const std::string& first, const std::string& last) const;
  [[nodiscard]] static Lines closing() { return {"end do", "end block"}; }

  // The outer loop's bounds in the strip.
  [[nodiscard]] Lines bounds() const;

  // Of a covered expression. The first may be evaluated only if `holds` is set.
  [[nodiscard]] std::string first_value(const Expr& expr, const Node& node) const;
  // Clears `holds` unless all its values in the strip are from `low` to `high`.
  [[nodiscard]] std::string require_within(const Expr& expr, const Node& node,
                                           const std::string& low, const std::string& high) const;

  const std::string holds;

 private:
  [[nodiscard]] std::string at(const Expr& expr, const Node& node, const Loop& loop,
                               const std::string& index) const;

  Translation& file_;
  const Strips& strips_;
  std::string begin_;  // of the outer loop's indices
  std::string end_;
  std::string from_;  // of the inner loop's, which must follow one another without gaps
  std::string to_;
  std::string row_;
};

}  // namespace cafetto::translator
