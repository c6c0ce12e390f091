#include "api/cobounds.hpp"

#include <algorithm>

namespace cafetto::api {

Int Cobounds::lower(Int dim) const {
  if (dim < 1 || dim > corank_) {
    core::fault("there is no codimension ", dim, ": the corank is ", corank_);
  }
  return list_[2 * dim - 2];
}

Int Cobounds::extent(Int dim) const {
  const Int low = list_[2 * dim - 2];
  const Int high = list_[2 * dim - 1];
  if (high < low) core::fault("codimension ", dim, " is empty: its cobounds are ", low, ":", high);
  return static_cast<Int>(std::min<core::Int128>(core::Int128{high} - low + 1, INT64_MAX));
}

// How far along that codimension so many images lead.
Int Cobounds::whole_steps(Int dim, Int images) const {
  for (Int inner = 1; inner < dim; ++inner) images /= extent(inner);
  return images;
}

Int Cobounds::upper(Int dim, Int images) const {
  const Int low = lower(dim);
  return dim < corank_ ? list_[2 * dim - 1] : low + whole_steps(dim, images - 1);
}

Int Cobounds::cosubscript(Int dim, Int image) const {
  const Int low = lower(dim);
  const Int steps = whole_steps(dim, image - 1);
  return low + (dim < corank_ ? steps % extent(dim) : steps);
}

void Cobounds::check() const { std::ignore = whole_steps(corank_, 0); }

Int Cobounds::first_exceeded(const Int* cosubscripts) const {
  for (Int dim = 1; dim < corank_; ++dim) {
    const Int value = cosubscripts[dim - 1];
    if (value < list_[2 * dim - 2] || value > list_[2 * dim - 1]) return dim;
  }
  return 0;
}

Int Cobounds::image(const Int* cosubscripts) const {
  core::Int128 before = 0;
  for (Int dim = corank_; dim >= 1; --dim) {
    if (dim < corank_) before *= extent(dim);
    before += core::Int128{cosubscripts[dim - 1]} - list_[2 * dim - 2];
    before = std::clamp<core::Int128>(before, INT64_MIN, INT64_MAX - 1);
  }
  return static_cast<Int>(before) + 1;
}

CAFETTO_EXPORT Int cafetto_image(const Int* list, Int corank, const Int* cosubscripts) {
  return inquiry("image selector", [&] {
    const Cobounds cobounds(list, corank);
    if (const Int dim = cobounds.first_exceeded(cosubscripts)) {
      core::fault("cosubscript ", cosubscripts[dim - 1], " of codimension ", dim,
                  " is outside the cobounds ", cobounds.lower(dim), ":", cobounds.upper(dim, 1));
    }
    return cobounds.image(cosubscripts);
  });
}

CAFETTO_EXPORT Int cafetto_image_index(const Int* list, Int corank, const Int* cosubscripts,
                                       Int images) {
  return inquiry("IMAGE_INDEX", [&] {
    const Cobounds cobounds(list, corank);
    const Int image = cobounds.first_exceeded(cosubscripts) != 0 ? 0 : cobounds.image(cosubscripts);
    return image < 1 || image > images ? 0 : image;
  });
}

CAFETTO_EXPORT Int cafetto_cosubscript(const Int* list, Int corank, Int dim, Int image) {
  return inquiry("THIS_IMAGE", [&] { return Cobounds(list, corank).cosubscript(dim, image); });
}

CAFETTO_EXPORT Int cafetto_lcobound(const Int* list, Int corank, Int dim) {
  return inquiry("LCOBOUND", [&] { return Cobounds(list, corank).lower(dim); });
}

CAFETTO_EXPORT Int cafetto_ucobound(const Int* list, Int corank, Int dim) {
  return inquiry("UCOBOUND",
                 [&] { return Cobounds(list, corank).upper(dim, core::current_team().size()); });
}

}  // namespace cafetto::api
