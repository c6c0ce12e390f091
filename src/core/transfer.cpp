#include "core/transfer.hpp"

#include "core/copy.hpp"

namespace cafetto::core {
namespace {

// Changes the section in place, because copying one costs as much as a small transfer.
const Section& locate(Place& place) {
  place.coarray.check_bounds(place.section);
  place.section.base = place.coarray.address_on(place.rank) + address_of(place.section.base);
  return place.section;
}

}  // namespace

void put(Place& to, const Section& from) { assign(locate(to), from); }

void get(const Section& to, Place& from) { assign(to, locate(from)); }

void copy(Place& to, Place& from) { assign(locate(to), locate(from)); }

}  // namespace cafetto::core
