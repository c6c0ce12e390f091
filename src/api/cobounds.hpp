// A coarray's cobounds, as translated code lists them: lower(1), upper(1), ..., lower(corank).
#pragma once

#include <span>

#include "api/entry.hpp"

namespace cafetto::api {

class Cobounds {
 public:
  Cobounds(const Int* list, Int corank) : list_(list), corank_(corank) {}

  [[nodiscard]] std::span<const Int> list() const {
    return {list_, static_cast<std::size_t>(2 * corank_ - 1)};
  }

  // Codimensions count from 1. These fault if there is none of that number, or if one is empty.
  [[nodiscard]] Int lower(Int dim) const;
  [[nodiscard]] Int upper(Int dim, Int images) const;
  [[nodiscard]] Int cosubscript(Int dim, Int image) const;
  void check() const;

  // The first codimension but the last whose cobounds exclude its cosubscript, or 0.
  [[nodiscard]] Int first_exceeded(const Int* cosubscripts) const;

  // If none is exceeded. The image need not exist.
  [[nodiscard]] Int image(const Int* cosubscripts) const;

 private:
  [[nodiscard]] Int extent(Int dim) const;
  [[nodiscard]] Int whole_steps(Int dim, Int images) const;

  const Int* list_;
  Int corank_;
};

}  // namespace cafetto::api
