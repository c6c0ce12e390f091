// Part of a variable on some image, which translated code describes step by step.
#pragma once

#include <array>

#include "api/allocatables.hpp"
#include "core/data/section.hpp"
#include "core/job/departures.hpp"

namespace cafetto::api {

// The values of `coarray_bytes` that are no size.
constexpr Int allocatable_size = -1;
constexpr Int unknown_size = -2;

enum class Purpose : std::uint8_t { get, put, atomic, event_post, lock, unlock };

// What the addresses that the program gives next belong to.
enum class Origin : std::uint8_t { counterpart, view, own_variable };

// Fortran's cafetto_place.
struct Place {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): select() sets the rest
  Place(void* element, const core::ElementType& type) : section(element, type) {}

  std::array<Int, core::max_dims> extent;
  core::Passage direct;  // what needs neither checks, messages nor an observer
  AddressRange coarray;
  std::uintptr_t bias;  // undoes a polymorphic view's change to an address
  void* state;          // between the steps of a fetch or a reduction
  int rank;
  Purpose purpose;
  Origin origin;
  mutable bool has_failed;  // the image has, so nothing is transferred
  bool has_stat;            // in the image selector
  core::Section section;

  [[nodiscard]] const char* operation() const;

  // Where loads and stores reach those bytes with no more ado, or null.
  [[nodiscard, gnu::always_inline]] std::byte* find(AddressRange bytes) const {
    if (direct.range.covers(bytes)) [[likely]]
      return pointer_to(bytes.start + direct.shift);
    if (direct.range.size == 0 || origin != Origin::counterpart || has_size()) return nullptr;
    const core::StaticSegment* segment = core::static_segment_at(bytes.start);
    if (segment == nullptr || !segment->own.covers(bytes)) return nullptr;
    return pointer_to(bytes.start + segment->shift_to(rank));
  }

  // A place with no elements has no value to describe, so its description may be undefined.
  [[nodiscard]] const TypeDescription* usable(const TypeDescription* type) const {
    return section.count() == 0 ? nullptr : type;
  }

  [[nodiscard]] bool has_size() const {
    return coarray.size != static_cast<std::size_t>(unknown_size);
  }

  void locate(void* first_element, std::size_t bytes) {
    section.base = static_cast<std::byte*>(first_element);
    section.type = {.bytes = bytes};
    section.ndims = 0;
  }

  // The address that its image has for those bytes. Faults if they lie outside the coarray.
  [[nodiscard]] std::uintptr_t resolve(AddressRange bytes) const;

  // The section with that image's addresses.
  [[nodiscard]] core::Section resolved() const;

  // Gets a place of one element that is not VOLATILE, perhaps from what was read ahead.
  void get_steady_element(void* value) const;

  // After a view.
  void enter_view() {
    origin = Origin::view;
    bias = 0;
    if (direct.range.size != 0) direct = {rank == job.rank ? all_addresses : node::here.mapping};
  }

  static constexpr AddressRange all_addresses{1, SIZE_MAX - 1};
};
static_assert(sizeof(Place) <= 96 * sizeof(Int));

// For a step that waits for the place's image, which may be killed meanwhile. With STAT= in the
// image selector, the place then becomes one on a failed image.
template <class Body>
void unless_killed(const Place& place, Body body) {
  try {
    body();
  } catch (const core::Error& error) {
    place.has_failed = place.has_stat && error.condition == core::Condition::failed_image &&
                       core::state_of(place.rank) == core::ImageState::failed;
    if (!place.has_failed) throw;
  }
}

// The common case of an image selector: a running image of the current team on this node, and no
// observer. Returns use(index, start, size, shift) with the image's index from 0 and the addresses
// that `shift` leads to it, or otherwise() in any other case. If the size is unknown, `coarray`
// may be any address in it.
template <class Use, class Otherwise>
[[gnu::always_inline]] inline auto select_quickly(Int image, std::uintptr_t coarray,
                                                  Int coarray_bytes, Use use, Otherwise otherwise) {
  const auto is_near = [](std::size_t index) {
    return index < cafetto_direct_access.image_count &&
           cafetto_direct_access.coarray_bases[index] != nullptr && !node::here.anyone_departed();
  };
  const auto heap_shift = [](std::size_t index) {
    return address_of(cafetto_direct_access.coarray_bases[index]) - core::own_coarray_region.start;
  };
  if (coarray_bytes == allocatable_size) {
    const CoarrayHeader* header = find_header(coarray);
    if (header == nullptr) [[unlikely]]
      return otherwise();
    const auto index =
        static_cast<std::size_t>(image) - static_cast<std::size_t>(header->first_cobound);
    if (!is_near(index)) [[unlikely]]
      return otherwise();
    return use(index, coarray, header->bytes, heap_shift(index));
  }
  const auto index = static_cast<std::size_t>(image) - 1;
  if (!is_near(index)) [[unlikely]]
    return otherwise();
  const AddressRange* memory = &core::own_coarray_region;
  std::uintptr_t shift = 0;
  if (memory->contains(pointer_to(coarray))) {
    shift = heap_shift(index);
  } else {
    const core::StaticSegment* segment = core::static_segment_at(coarray);
    if (segment == nullptr) [[unlikely]]
      return otherwise();
    memory = &segment->own;
    shift = segment->shift_to(core::current_team().ranks[index]);
  }
  if (coarray_bytes == unknown_size) return use(index, memory->start, memory->size, shift);
  return use(index, coarray, static_cast<std::size_t>(coarray_bytes), shift);
}

struct Selector {
  Int image;
  std::uintptr_t coarray;
  Int coarray_bytes;
  const TeamVariable* team = nullptr;
  const Int* team_number = nullptr;
  int* stat = nullptr;
};

// Any case. The second ends the job where the first would throw.
void select(Place& place, Purpose purpose, const Selector& selector);
void select_or_end(Place& place, Purpose purpose, const Selector& selector);

// The common case of select(). Returns false in any other.
[[gnu::always_inline]] inline bool try_to_select(Place& place, Purpose purpose, Int image,
                                                 std::uintptr_t coarray, Int coarray_bytes) {
  const auto use = [&](std::size_t index, std::uintptr_t start, std::size_t size,
                       std::uintptr_t shift) {
    place.direct = {{start, size}, shift};
    place.coarray = {coarray,
                     coarray_bytes == unknown_size ? static_cast<std::size_t>(unknown_size) : size};
    place.rank = core::current_team().ranks[index];
    place.purpose = purpose;
    place.origin = Origin::counterpart;
    place.has_failed = place.has_stat = false;
    return true;
  };
  if (coarray_bytes == unknown_size)
    coarray = core::own_coarray_region.start;  // find() knows the rest
  return select_quickly(image, coarray, coarray_bytes, use, [] { return false; });
}

// For an image selector that has cosubscripts alone.
[[gnu::always_inline]] inline void select_plainly(Place& place, Purpose purpose, Int image,
                                                  std::uintptr_t coarray, Int coarray_bytes) {
  if (!try_to_select(place, purpose, image, coarray, coarray_bytes)) [[unlikely]] {
    select_or_end(place, purpose, {image, coarray, coarray_bytes});
  }
}

}  // namespace cafetto::api
