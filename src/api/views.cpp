// Following the allocatable and pointer components of another image's structures.
#include <cstring>
#include <vector>

#include "api/module_map.hpp"
#include "api/place.hpp"
#include "api/view_cache.hpp"

namespace cafetto::api {
namespace {

struct Replacement {
  std::uintptr_t shown;
  std::uintptr_t original;
};

thread_local std::vector<Replacement> replacements;  // in the latest polymorphic view
thread_local std::vector<std::byte> empty_structure;

// A failed image's structures seem to have nothing allocated.
const std::byte* structure_of(const Place& place, AddressRange structure, std::byte* storage) {
  const Freshness freshness = storage == nullptr ? Freshness::for_access : Freshness::for_inquiry;
  const std::byte* copy = nullptr;
  if (!place.has_failed) {
    structure.start = place.resolve(structure);
    if (core::is_within_reach(place.rank, pointer_to(structure.start)))
      return pointer_to(structure.start);
    unless_killed(place, [&] { copy = cached_structure(place.rank, structure, freshness); });
  }
  if (place.has_failed) {
    empty_structure.resize(std::max(empty_structure.size(), structure.size));
    copy = empty_structure.data();
  }
  return storage == nullptr ? copy
                            : static_cast<std::byte*>(std::memcpy(storage, copy, structure.size));
}

[[gnu::noinline]] void view_slowly(Place& place, AddressRange structure, const void** view,
                                   std::byte* storage) {
  statement(place.operation(), {}, [&] {
    *view = structure_of(place, structure, storage);
    place.enter_view();
  });
}

void replace_module_addresses(int rank, std::byte* structure, std::size_t bytes) {
  const auto theirs = ModuleMap::of(rank);
  const auto ours = ModuleMap::own();
  for (std::size_t at = 0; at + sizeof(std::uintptr_t) <= bytes; at += sizeof(std::uintptr_t)) {
    std::uintptr_t word = 0;
    std::memcpy(&word, structure + at, sizeof word);
    const std::optional<PortableAddress> address = theirs->encode(word);
    if (!address || !ours->has(*address)) continue;
    replacements.push_back({ours->decode(*address), word});
    std::memcpy(structure + at, &replacements.back().shown, sizeof word);
  }
}

[[gnu::always_inline]] inline void make_view(Place& place, AddressRange structure,
                                             const void** view, std::byte* storage) {
  *view = place.find(structure);
  if (*view == nullptr) [[unlikely]]
    return view_slowly(place, structure, view, storage);
  place.enter_view();
}

}  // namespace

CAFETTO_EXPORT void cafetto_view(Place* place, std::uintptr_t address, std::size_t bytes,
                                 const void** view, std::byte* storage) {
  make_view(*place, {address, bytes}, view, storage);
}

CAFETTO_EXPORT void cafetto_select_view(Place* place, Int purpose, Int image,
                                        std::uintptr_t coarray, Int coarray_bytes,
                                        std::uintptr_t structure, std::size_t bytes,
                                        const void** view) {
  select_plainly(*place, static_cast<Purpose>(purpose), image, coarray, coarray_bytes);
  make_view(*place, {structure, bytes}, view, nullptr);
}

CAFETTO_EXPORT void cafetto_view_polymorphic(Place* place, std::uintptr_t address,
                                             std::size_t bytes, const void** view,
                                             std::byte* storage) {
  statement(place->operation(), {}, [&] {
    *view = std::memmove(storage, structure_of(*place, {address, bytes}, storage), bytes);
    place->enter_view();
    replacements.clear();
    if (!place->has_failed && place->rank != job.rank)
      replace_module_addresses(place->rank, storage, bytes);
  });
}

CAFETTO_EXPORT void cafetto_follow(Place* place, std::uintptr_t address) {
  for (const auto& [shown, original] : replacements) {
    if (shown != address) continue;
    place->bias = original - shown;
    place->direct = {};
  }
}

CAFETTO_EXPORT void cafetto_fault_unallocated(const Place* place) {
  if (place->has_failed) return;
  inquiry(place->operation(), [&] {
    core::fault("the component is not allocated or associated on image ", place->rank + 1);
  });
}

CAFETTO_EXPORT void cafetto_fault_subscript(const Place* place, Int subscript, Int dim, Int lower,
                                            Int upper) {
  if (place->has_failed) return;
  inquiry(place->operation(), [&] {
    core::fault("subscript ", subscript, " of dimension ", dim, " is outside the bounds ", lower,
                ":", upper);
  });
}

}  // namespace cafetto::api
