// What translated code tells the checker and the profiler beyond its transfers; see
// cafetto_api.f90.
#include <algorithm>
#include <span>

#include "api/place.hpp"
#include "diagnostics/check/checker.hpp"
#include "diagnostics/check/reach.hpp"

namespace cafetto::api {
namespace {

bool is_checked() { return core::observer != nullptr && core::observer->wants_addresses; }

[[gnu::always_inline]] inline bool is_watched(std::uintptr_t address) {
  return is_checked() && diagnostics::is_reachable(address);
}

// Order means nothing to the checker, so strides become positive, and adjacent elements one.
// `distance` is from the first element to the last.
[[gnu::always_inline]] inline void add_dimension(core::Section& section, Int extent, Int distance) {
  if (extent < 2 || distance == 0) return;
  section.base += std::min<Int>(distance, 0);
  if (section.ndims == 0 &&
      std::cmp_equal(std::abs(distance), (extent - 1) * static_cast<Int>(section.type.bytes))) {
    section.type.bytes *= static_cast<std::size_t>(extent);
  } else {
    section.add(extent, std::abs(distance) / (extent - 1));
  }
}

core::Section association_of(std::uintptr_t structure, Int position, Int height) {
  return {pointer_to(diagnostics::association_address(
              structure + static_cast<std::size_t>(position), static_cast<std::size_t>(height))),
          {.bytes = 1}};
}

}  // namespace

CAFETTO_EXPORT void cafetto_remark(const char* remarks, std::size_t length) {
  if (core::observer != nullptr)
    core::observer->remark(__builtin_return_address(0), {remarks, length});
}

CAFETTO_EXPORT void cafetto_note_components() { diagnostics::reach_all_memory(); }

CAFETTO_EXPORT void cafetto_note_element(const void* element, std::size_t bytes, Int writes) {
  if (!is_watched(address_of(element))) return;
  diagnostics::note_access({address_of(element), bytes}, writes != 0, __builtin_return_address(0));
}

CAFETTO_EXPORT void cafetto_note_row(std::uintptr_t first, std::uintptr_t last, Int extent,
                                     std::size_t bytes, Int writes) {
  if (!is_watched(first)) return;
  core::Section section(pointer_to(first), {.bytes = bytes});
  add_dimension(section, extent, static_cast<Int>(last - first));
  diagnostics::note_range(section, writes != 0, __builtin_return_address(0), 0);
}

CAFETTO_EXPORT void cafetto_note_ranges(const Int* words, std::size_t count) {
  if (!is_checked()) return;
  std::size_t place = 0;
  for (std::span rest(words, count); !rest.empty(); ++place) {
    const auto take = [&] { return std::exchange(rest, rest.subspan(1))[0]; };
    const bool writes = take() != 0;
    const auto bytes = static_cast<std::size_t>(take());
    const Int rank = take();
    const Int first = take();
    core::Section section(pointer_to(static_cast<std::uintptr_t>(first)), {.bytes = bytes});
    for (Int dim = 0; dim < rank; ++dim) {
      const Int extent = take();
      add_dimension(section, extent, take() - first);
    }
    if (diagnostics::is_reachable(address_of(section.base)))
      diagnostics::note_range(section, writes, __builtin_return_address(0), place);
  }
}

CAFETTO_EXPORT void cafetto_note_association(std::uintptr_t structure, Int position, Int height) {
  if (!is_watched(structure)) return;
  diagnostics::note_access(
      association_of(core::shared_address(job.rank, structure), position, height).span(), true,
      __builtin_return_address(0));
}

CAFETTO_EXPORT void cafetto_note_view(const Place* place, std::uintptr_t structure, Int position,
                                      Int height) {
  if (!is_checked() || place->has_failed) return;
  statement(place->operation(), {}, [&] {
    const std::uintptr_t theirs = core::shared_address(place->rank, place->resolve({structure, 1}));
    core::observer->access(place->rank, core::Use::read, association_of(theirs, position, height));
  });
}

}  // namespace cafetto::api
