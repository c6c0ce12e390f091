#include "core/transfer.hpp"

#include "core/copy.hpp"
#include "core/far_sections.hpp"
#include "core/observer.hpp"

namespace cafetto::core {
namespace {

// Changes the section in place, because copying one costs as much as a small transfer.
const Section& locate(Place& place) {
  place.coarray.check_bounds(place.section);
  place.section.base = place.coarray.address_on(place.rank) + address_of(place.section.base);
  return place.section;
}

void put_located(int rank, const Section& to, const Section& from) {
  if (rank == job.rank) return assign(to, from);
  if (is_on_node(rank)) return assign_apart(to, from);
  put_far(rank, to, from);
}

void get_located(const Section& to, int rank, const Section& from) {
  if (rank == job.rank) return assign(to, from);
  if (is_on_node(rank)) return assign_apart(to, from);
  get_far(to, rank, from);
}

}  // namespace

void put(Place& to, const Section& from) {
  const Section& target = locate(to);
  if (observer != nullptr) observe_transfer(to.rank, Use::write, &target, &from);
  put_located(to.rank, target, from);
}

void get(const Section& to, Place& from) {
  const Section& source = locate(from);
  if (observer != nullptr) observe_transfer(from.rank, Use::read, &source, &to);
  get_located(to, from.rank, source);
}

void copy(Place& to, Place& from) {
  const Section& target = locate(to);
  const Section& source = locate(from);
  if (observer != nullptr) {
    observe_transfer(from.rank, Use::read, &source, nullptr);
    observe_transfer(to.rank, Use::write, &target, nullptr);
  }
  if (is_on_node(from.rank) && to.rank == from.rank) return assign(target, source);
  if (is_on_node(from.rank)) return put_located(to.rank, target, source);
  if (is_on_node(to.rank)) return get_located(target, from.rank, source);
  const Buffer memory(source.bytes());
  const Section fetched = source.packed_at(memory.data());
  get_far(fetched, from.rank, source);
  put_far(to.rank, target, fetched);
}

}  // namespace cafetto::core
