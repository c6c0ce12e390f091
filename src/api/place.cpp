#include "api/place.hpp"

#include <span>

#include "core/data/coarray.hpp"
#include "core/data/read_ahead.hpp"

namespace cafetto::api {
namespace {

int rank_of_image(const Selector& selector, Int image) {
  if (selector.team_number == nullptr) return team_or_current(selector.team).rank_of(image);
  return core::rank_in_sibling(*selector.team_number, narrowed(image));
}

void add_dimension(Place& place, Int extent, std::ptrdiff_t stride, const std::ptrdiff_t* offsets) {
  place.extent[static_cast<std::size_t>(place.section.ndims)] = std::max<Int>(extent, 0);
  place.section.add(extent, stride, offsets);
}

std::ptrdiff_t from_first_element(const Place& place, std::uintptr_t address) {
  return static_cast<std::ptrdiff_t>(address - address_of(place.section.base));
}

void locate(Place& place, const CDescriptor& section) {
  place.locate(section.data, section.element_bytes);
  for (const CDescriptor::Dim& dim :
       std::span(section.dims(), static_cast<std::size_t>(section.ndims))) {
    add_dimension(place, dim.extent, dim.stride, nullptr);
  }
}

}  // namespace

const char* Place::operation() const {
  static constexpr std::array names{"get",        "put",  "atomic subroutine",
                                    "EVENT POST", "LOCK", "UNLOCK"};
  return names[static_cast<std::size_t>(purpose)];
}

std::uintptr_t Place::resolve(AddressRange bytes) const {
  if (direct.range.covers(bytes)) return bytes.start + direct.shift;
  if (origin != Origin::counterpart) {
    return rank == job.rank ? bytes.start + bias : core::shared_address(rank, bytes.start + bias);
  }
  if (has_size())
    core::Coarray{.size = coarray.size}.check_bounds(bytes.start - coarray.start, bytes.size);
  const core::Passage passage = core::symmetric_passage(rank, bytes.start);
  if (!passage.range.covers(bytes)) {
    core::fault(
        "the access is outside the memory of all coarrays: a subscript is out of bounds, or the "
        "actual "
        "argument of a dummy coarray is no coarray or was copied, or caf did not link this code");
  }
  const bool is_static = !core::own_coarray_region.contains(pointer_to(bytes.start));
  if (core::observer != nullptr && is_static && has_size()) {
    core::observer->name_coarray(
        rank, {core::shared_offset(rank, coarray.start + passage.shift), coarray.size});
  }
  return bytes.start + passage.shift;
}

core::Section Place::resolved() const {
  core::Section result(section.base, section.type);
  for (const core::Dim& dim : section) result.add(dim.extent, dim.stride, dim.offsets);
  if (const AddressRange span = section.span(); span.size != 0) {
    result.base = pointer_to(address_of(section.base) + (resolve(span) - span.start));
  }
  return result;
}

void Place::get_steady_element(void* value) const {
  const AddressRange element{address_of(section.base), section.type.bytes};
  const std::uintptr_t theirs = resolve(element);
  const AddressRange array =
      origin == Origin::counterpart && has_size()
          ? AddressRange{coarray.start + (theirs - element.start), coarray.size}
          : AddressRange{};
  core::get_reading_ahead(value, rank, {theirs, element.size}, array);
}

void select(Place& place, Purpose purpose, const Selector& selector) {
  Int image = selector.image;
  place.coarray = {selector.coarray, static_cast<std::size_t>(selector.coarray_bytes)};
  if (selector.coarray_bytes == allocatable_size) {
    const CoarrayHeader& header = header_of(selector.coarray);
    image = image - header.first_cobound + 1;
    place.coarray.size = header.bytes;
  }
  place.rank = rank_of_image(selector, image);
  place.purpose = purpose;
  place.origin = Origin::counterpart;
  place.direct = {};
  place.has_failed = core::state_of(place.rank) == core::ImageState::failed;
  place.has_stat = selector.stat != nullptr;
  if (place.has_stat) {
    *selector.stat = place.has_failed ? stat_value(core::Condition::failed_image) : 0;
  } else if (place.has_failed && (purpose == Purpose::get || purpose == Purpose::put)) {
    core::raise_departed(place.rank);  // the other operations have a STAT= of their own
  }
}

[[gnu::noinline]] void select_or_end(Place& place, Purpose purpose, const Selector& selector) {
  place.purpose = purpose;
  inquiry(place.operation(), [&] { select(place, purpose, selector); });
}

CAFETTO_EXPORT void cafetto_select(Place* place, Int purpose, Int image, std::uintptr_t coarray,
                                   Int coarray_bytes, const TeamVariable* team,
                                   const Int* team_number, int* stat) {
  const bool is_plain = team == nullptr && team_number == nullptr && stat == nullptr;
  if (is_plain &&
      try_to_select(*place, static_cast<Purpose>(purpose), image, coarray, coarray_bytes))
    return;
  select_or_end(*place, static_cast<Purpose>(purpose),
                {image, coarray, coarray_bytes, team, team_number, stat});
}

CAFETTO_EXPORT void cafetto_update_stat(const Place* place, int* stat) {
  *stat = place->has_failed ? stat_value(core::Condition::failed_image) : 0;
}

CAFETTO_EXPORT void cafetto_select_own(Place* place) {
  core::ensure_started();
  place->direct = {Place::all_addresses};
  place->bias = 0;
  place->rank = job.rank;
  place->purpose = Purpose::get;
  place->origin = Origin::own_variable;
  place->has_failed = place->has_stat = false;
}

CAFETTO_EXPORT void cafetto_locate(Place* place, const CDescriptor* section) {
  locate(*place, *section);
}

CAFETTO_EXPORT void cafetto_select_section(Place* place, Int purpose, Int image,
                                           std::uintptr_t coarray, Int coarray_bytes,
                                           const CDescriptor* section) {
  select_plainly(*place, static_cast<Purpose>(purpose), image, coarray, coarray_bytes);
  locate(*place, *section);
}

CAFETTO_EXPORT void cafetto_locate_element(Place* place, std::uintptr_t address,
                                           std::size_t bytes) {
  place->locate(pointer_to(address), bytes);
}

CAFETTO_EXPORT void cafetto_add_range(Place* place, Int extent, std::uintptr_t last) {
  const std::ptrdiff_t distance = from_first_element(*place, last);
  auto stride = static_cast<std::ptrdiff_t>(place->section.type.bytes);
  if (distance != stride * (extent - 1)) stride = extent > 1 ? distance / (extent - 1) : 0;  // slow
  add_dimension(*place, extent, extent > 1 ? stride : 0, nullptr);
}

CAFETTO_EXPORT void cafetto_add_list(Place* place, Int extent, std::ptrdiff_t* addresses) {
  for (Int i = 0; i < extent; ++i) {
    addresses[i] = from_first_element(*place, static_cast<std::uintptr_t>(addresses[i]));
  }
  add_dimension(*place, extent, 0, extent > 0 ? addresses : nullptr);
}

}  // namespace cafetto::api
