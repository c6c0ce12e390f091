#include "core/transfer.hpp"

#include "core/copy.hpp"
#include "core/far_sections.hpp"

namespace cafetto::core {
namespace {

// Changes the section in place, because copying one costs as much as a small transfer.
const Section& locate(Place& place) {
  place.coarray.check_bounds(place.section);
  place.section.base = place.coarray.address_on(place.rank) + address_of(place.section.base);
  return place.section;
}

}  // namespace

void put(Place& to, const Section& from) {
  if (to.rank == job.rank) return assign(locate(to), from);
  if (is_on_node(to.rank)) return assign_apart(locate(to), from);
  put_far(to.rank, locate(to), from);
}

void get(const Section& to, Place& from) {
  if (from.rank == job.rank) return assign(to, locate(from));
  if (is_on_node(from.rank)) return assign_apart(to, locate(from));
  get_far(to, from.rank, locate(from));
}

void copy(Place& to, Place& from) {
  if (is_on_node(from.rank) && to.rank == from.rank) return assign(locate(to), locate(from));
  if (is_on_node(from.rank)) return put(to, locate(from));
  if (is_on_node(to.rank)) return get(locate(to), from);
  const Buffer memory(from.section.bytes());
  const Section fetched = from.section.packed_at(memory.data());
  get(fetched, from);
  put(to, fetched);
}

}  // namespace cafetto::core
