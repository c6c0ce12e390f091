// Gets, puts and copies of places.
#include "api/transfers.hpp"

#include <cstring>

#include "api/view_cache.hpp"
#include "core/data/copy.hpp"
#include "core/data/copy_box.hpp"
#include "core/data/transfer.hpp"

namespace cafetto::api {
namespace {

using core::Section;

Section typed(const Place& place, Int category, Int kind) {
  Section section = place.resolved();
  section.type.category = category_of(category);
  section.type.kind = static_cast<std::uint8_t>(kind);
  return section;
}

// Where loads and stores reach a place of one element, or null.
[[gnu::always_inline]] inline void* find_element(const Place& place) {
  if (place.section.ndims != 0) return nullptr;
  return place.find({address_of(place.section.base), place.section.type.bytes});
}

// The common case of an array: regular, of one type on both sides, and another image's on this
// node. Returns false if it is not.
template <Purpose purpose>
bool copy_box(const Place& place, const CDescriptor& local) {
  const Section& remote = place.section;
  if (place.rank == job.rank || local.ndims != remote.ndims ||
      local.element_bytes != remote.type.bytes || remote.type.bytes == 0) {
    return false;
  }
  const AddressRange span = remote.span();
  std::byte* lowest = place.find(span);
  if (lowest == nullptr) return false;
  constexpr bool gets = purpose == Purpose::get;
  core::Box box;
  box.unit = remote.type.bytes;
  for (const CDescriptor::Dim* own = local.dims(); const core::Dim& dim : remote) {
    if (own->extent != dim.extent || dim.offsets != nullptr) return false;
    const core::Box::Axis axis{dim.extent, gets ? own->stride : dim.stride,
                               gets ? dim.stride : own->stride};
    if (dim.extent != 1 && !box.add(axis)) return false;
    ++own;
  }
  std::byte* far = lowest + (address_of(remote.base) - span.start);
  auto* near = static_cast<std::byte*>(local.data);
  box.copy(gets ? near : far, gets ? far : near);
  return true;
}

// A put of untyped bytes may change a structure's pointer components.
void put_untyped(int rank, const Section& to, const Section& from) {
  core::put(rank, to, from);
  if (!core::is_within_reach(rank, to.base)) outdate_structures(rank, to.span());
}

[[gnu::noinline]] void get_packed(const Place& place, void* address, void* original) {
  if (!place.has_failed) {
    statement("get", {}, [&] {
      unless_killed(place, [&] {
        core::get(place.section.packed_at(address), place.rank, place.resolved());
      });
    });
  }
  if (original != nullptr && place.section.bytes() != 0)
    std::memcpy(original, address, place.section.bytes());
}

[[gnu::noinline]] void get_element(const Place& place, void* value) {
  if (place.has_failed) return;
  statement("get", {}, [&] { unless_killed(place, [&] { place.get_steady_element(value); }); });
}

[[gnu::noinline]] void put_packed(const Place& place, void* address, Int count) {
  if (place.has_failed) return;
  statement("put", {}, [&] {
    const Section to = place.resolved();
    const auto elements = static_cast<std::size_t>(count);
    if (elements == to.count()) return put_untyped(place.rank, to, to.packed_at(address));
    put_untyped(
        place.rank, to,
        count == 1 ? Section(address, to.type) : Section::packed(address, to.type, elements));
  });
}

// So many elements of a row, from the one with that index in array element order.
Section part_of_row(const Section& whole, std::size_t first, std::size_t count) {
  Section part(whole.element(first), whole.type);
  if (count == 1) return part;
  const core::Dim& row = whole.dims[0];
  const std::ptrdiff_t* offsets = row.offsets;
  if (offsets != nullptr) {
    offsets += static_cast<std::ptrdiff_t>(first) % row.extent;
    part.base -= *offsets;
  }
  part.add(static_cast<std::ptrdiff_t>(count), row.stride, offsets);
  return part;
}

}  // namespace

void put_changes(const Place& place, std::byte* values, const std::byte* original) {
  const Section to = place.resolved();
  const std::size_t size = to.type.bytes;
  const std::size_t count = to.count();
  const std::size_t row = to.ndims == 0 ? 1 : static_cast<std::size_t>(to.dims[0].extent);
  const auto has_changed = [&](std::size_t index) {
    return std::memcmp(values + index * size, original + index * size, size) != 0;
  };
  for (std::size_t first = 0, end = 1; first < count; first = end++) {
    if (!has_changed(first)) continue;
    while (end % row != 0 && has_changed(end)) ++end;
    const Section part = part_of_row(to, first, end - first);
    put_untyped(place.rank, part, part.packed_at(values + first * size));
  }
}

CAFETTO_EXPORT void cafetto_get(const Place* place, const CDescriptor* to, Int category,
                                Int to_kind, Int from_kind) {
  if (place->has_failed || (to_kind == from_kind && copy_box<Purpose::get>(*place, *to))) return;
  statement("get", {}, [&] {
    unless_killed(*place, [&] {
      core::get(to->sized_section(category_of(category), static_cast<int>(to_kind)), place->rank,
                typed(*place, category, from_kind));
    });
  });
}

CAFETTO_EXPORT void cafetto_put(const Place* place, const CDescriptor* from, Int category,
                                Int to_kind, Int from_kind) {
  if (place->has_failed || (to_kind == from_kind && copy_box<Purpose::put>(*place, *from))) return;
  statement("put", {}, [&] {
    core::put(place->rank, typed(*place, category, to_kind),
              from->sized_section(category_of(category), static_cast<int>(from_kind)));
  });
}

CAFETTO_EXPORT void cafetto_copy(const Place* to, const Place* from, Int category, Int to_kind,
                                 Int from_kind) {
  if (to->has_failed || from->has_failed) return;
  const bool gets = to->origin == Origin::own_variable;
  const bool puts = from->origin == Origin::own_variable;
  statement(gets   ? "get"
            : puts ? "put"
                   : "copy between images",
            {}, [&] {
              const Section target = typed(*to, category, to_kind);
              const Section source = typed(*from, category, from_kind);
              if (gets) return unless_killed(*from, [&] { core::get(target, from->rank, source); });
              if (puts) return core::put(to->rank, target, source);
              unless_killed(*from, [&] { core::copy(to->rank, target, from->rank, source); });
            });
}

CAFETTO_EXPORT void cafetto_get_packed(const Place* place, void* address, void* original) {
  const void* source = find_element(*place);
  if (source == nullptr || original != nullptr) return get_packed(*place, address, original);
  core::move_bytes(address, source, place->section.type.bytes);
}

CAFETTO_EXPORT void cafetto_put_packed(const Place* place, void* address, Int count) {
  void* target = find_element(*place);
  if (target == nullptr) return put_packed(*place, address, count);
  core::move_bytes(target, address, place->section.type.bytes);
}

CAFETTO_EXPORT void cafetto_get_element(Place* place, void* value, void* element,
                                        std::size_t bytes) {
  if (const void* source = place->find({address_of(element), bytes})) [[likely]] {
    return core::move_bytes(value, source, bytes);
  }
  place->locate(element, bytes);
  get_element(*place, value);
}

CAFETTO_EXPORT void cafetto_put_element(Place* place, void* element, void* value,
                                        std::size_t bytes) {
  if (void* target = place->find({address_of(element), bytes})) [[likely]] {
    return core::move_bytes(target, value, bytes);
  }
  place->locate(element, bytes);
  put_packed(*place, value, 1);
}

CAFETTO_EXPORT void cafetto_put_changes(const Place* place, std::byte* address,
                                        const std::byte* original) {
  const std::size_t bytes = place->section.bytes();
  if (place->has_failed || bytes == 0 || std::memcmp(address, original, bytes) == 0) return;
  statement("put", {}, [&] { put_changes(*place, address, original); });
}

}  // namespace cafetto::api
