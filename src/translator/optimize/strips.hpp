// In `x(local(j))[owner(j)]`, long stretches of the lists tend to name one image. A nest may then
// run in *strips* of its outer loop, and check each strip's part of the lists at once.
#pragma once

#include "translator/optimize/nest.hpp"

namespace cafetto::translator {

struct Strips {
  // For one loop, or for one inside another, as over the rows of a sparse matrix.
  static std::optional<Strips> of(const Nest& nest);

  // Whether each iteration of the inner loop makes the access, and its cosubscripts are covered.
  [[nodiscard]] bool covers_image(const RemoteAccess& access) const;
  // Whether it is affine in the inner loop, or a listed value.
  [[nodiscard]] bool covers(const Expr& expr, const Node& node) const;
  // An element of an integer array, whose address is affine in the inner loop.
  [[nodiscard]] bool is_listed(const Expr& expr, const Node& node) const;

  const Nest* nest;
  const Loop* outer;
  const Loop* inner;  // or the same
};

}  // namespace cafetto::translator
