// Puts, gets and copies between the coarrays of two images.
#pragma once

#include "core/coarray.hpp"
#include "core/section.hpp"

namespace cafetto::core {

// Part of a coarray on some image. The section's base is an offset in the coarray.
struct Place {
  const Coarray& coarray;
  int rank;
  Section section;
};

// These fault if a place reaches outside its coarray. They use up their places.
void put(Place& to, const Section& from);
void get(const Section& to, Place& from);
void copy(Place& to, Place& from);

}  // namespace cafetto::core
