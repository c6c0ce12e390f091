#include "frontend/gfortran/designator.hpp"

#include <algorithm>
#include <cstddef>

#include "frontend/gfortran/adapter.hpp"

namespace cafetto::gfortran {
namespace {

using Kind = Reference::Kind;
using Mode = SubscriptMode;

std::size_t dimensions_of(const Reference& link) {
  const auto& modes = link.array.modes;
  return static_cast<std::size_t>(std::ranges::find(modes, Mode::none) - modes.begin());
}

std::size_t used_bytes(const Reference& link) {
  if (link.kind == Kind::component) return offsetof(Reference, component) + sizeof link.component;
  return offsetof(Reference, array.indices) + dimensions_of(link) * sizeof(Reference::Index);
}

template <class Link, class Visit>
void for_each_vector(Link& link, Visit visit) {
  if (link.kind == Kind::component) return;
  for (std::size_t d = 0; d < dimensions_of(link); ++d) {
    if (link.array.modes[d] != Mode::vector) continue;
    auto& vector = link.array.indices[d].vector;
    visit(vector.values, vector.size * static_cast<std::size_t>(vector.kind));
  }
}

bool is_whole(const Reference& link) {
  for (std::size_t d = 0; d < dimensions_of(link); ++d) {
    if (link.array.modes[d] != Mode::full || link.array.indices[d].triplet.step != 1) return false;
  }
  return link.next == nullptr;
}

void check_subscript(std::ptrdiff_t value, const Bounds& bounds, std::size_t dimension) {
  if (value < bounds.lower || value > bounds.upper) [[unlikely]] {
    fault("subscript ", value, " of dimension ", dimension + 1, " is outside the bounds ",
          bounds.lower, ":", bounds.upper, " on that image");
  }
}

// Null unless all subscripts are single and within bounds.
std::byte* element_of(std::byte* first, const Reference& link, const Bounds* bounds,
                      std::ptrdiff_t spacing) {
  std::ptrdiff_t position = 0;
  for (std::size_t d = 0; d < CAFETTO_MAX_DIMS && link.array.modes[d] != Mode::none; ++d) {
    const std::ptrdiff_t subscript = link.array.indices[d].triplet.first;
    if (link.array.modes[d] != Mode::single) return nullptr;
    if (bounds == nullptr) {
      position += subscript;
    } else if (subscript >= bounds[d].lower && subscript <= bounds[d].upper) {
      position += (subscript - bounds[d].lower) * bounds[d].stride;
    } else {
      return nullptr;
    }
  }
  return first + position * spacing;
}

}  // namespace

std::byte* find_element(const Token* token, int image, const Reference* references,
                        std::size_t& bytes) {
  const auto index = static_cast<std::size_t>(image) - 1;
  if (index >= cafetto_direct_access.image_count || !is_allocated(token) ||
      cafetto_direct_access.coarray_bases[index] == nullptr) {
    return nullptr;
  }
  std::byte* address =
      pointer_to(address_of(cafetto_direct_access.coarray_bases[index]) + token->offset);
  AddressRange allowed{address_of(address), token->size};
  for (const Reference* link = references; link != nullptr; link = link->next) {
    bytes = link->item_bytes;
    const auto size = static_cast<std::ptrdiff_t>(bytes);
    if (link->kind == Kind::fixed_array) {
      address = element_of(address, *link, nullptr, size);
    } else if (link->kind == Kind::described_array) {
      if (token->bounds.size() != dimensions_of(*link)) return nullptr;
      address = element_of(address, *link, token->bounds.data(), size);
    } else if (address += link->component.offset; link->component.token_offset != 0) {
      const auto* component = reinterpret_cast<const Descriptor*>(address);
      address = *reinterpret_cast<std::byte**>(address);
      allowed = shared_memory();
      if (link->next != nullptr && link->next->kind == Kind::described_array &&
          allowed.contains(address)) {
        link = link->next;
        address =
            element_of(address, *link, component->bounds(), element_spacing(*component, bytes));
      }
    }
    if (!allowed.contains(address)) return nullptr;
  }
  return address;
}

void Designator::write_to(Message& message) const {
  message.write(*this);
  message.write_bytes(bounds.data(), bounds.size_bytes());
  for (const Reference* link = references; link != nullptr; link = link->next) {
    message.write(used_bytes(*link));
    message.write_bytes(link, used_bytes(*link));
    for_each_vector(*link,
                    [&](const void* values, std::size_t n) { message.write_bytes(values, n); });
  }
}

Designator Designator::read_from(Reader& message, std::vector<Reference>& links) {
  auto designator = message.read<Designator>();
  designator.bounds = message.read_array<Bounds>(designator.bounds.size());
  for (bool more = designator.references != nullptr; more; more = links.back().next != nullptr) {
    const auto size = message.read<std::size_t>();
    require_in_message(size <= sizeof(Reference), "a reference is too long");
    std::memcpy(&links.emplace_back(), message.read_bytes(size), size);
    require_in_message(size == used_bytes(links.back()), "a reference has the wrong length");
    for_each_vector(links.back(),
                    [&](const void*& values, std::size_t n) { values = message.read_bytes(n); });
  }
  for (std::size_t i = 1; i < links.size(); ++i) links[i - 1].next = &links[i];
  designator.references = links.data();
  return designator;
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the bounds are set when they apply
Resolution::Resolution(const Designator& designator, int rank)
    : section(pointer_to(layout().coarray_bases[rank] + designator.offset),
              element_type(designator.type, designator.kind, designator.size)),
      rank_(rank) {
  if (!shares_memory(rank)) {
    outcome = Outcome::out_of_reach;
    return;
  }
  const AddressRange coarray{address_of(section.base), designator.size};
  for (const Reference* link = designator.references; link != nullptr; link = link->next) {
    section.type.bytes = link->item_bytes;
    if (link->kind == Kind::fixed_array) {
      subscript_fixed(*link);
    } else if (link->kind == Kind::described_array) {
      subscript_coarray(designator, *link);
    } else {
      section.advance(link->component.offset);
      if (link->component.token_offset == 0) continue;
      if (inside_coarray_) check_bounds({address_of(section.base), sizeof(void*)}, coarray);
      const bool is_array = link->next != nullptr && link->next->kind == Kind::described_array;
      if (is_array) link = link->next;
      if (!(is_array ? follow_array(*link) : follow_scalar(*link))) return;
    }
  }
  if (inside_coarray_) check_bounds(section, coarray);
}

bool Resolution::enter(void* data) {
  if (data == nullptr) {
    outcome = Outcome::unallocated;
  } else if (!shared_memory().contains(data) && rank_ != own_rank()) {
    outcome = Outcome::out_of_reach;
  }
  section.base = data;
  inside_coarray_ = false;
  return outcome == Outcome::found;
}

bool Resolution::follow_scalar(const Reference& link) {
  auto** pointer = static_cast<void**>(section.base);
  if (link.next == nullptr) whole_scalar = pointer;
  if (!enter(*pointer)) return false;
  if (link.item_bytes == 0 && link.next == nullptr && section.type.category == CAFETTO_CHARACTER) {
    refuse("this gfortran does not pass the length of a deferred-length character component");
  }
  return true;
}

bool Resolution::follow_array(const Reference& link) {
  CAFETTO_ASSERT(link.kind == Kind::described_array);
  Descriptor& array = *static_cast<Descriptor*>(section.base);
  const std::span<const Bounds> bounds(array.bounds(), dimensions_of(link));
  if (is_whole(link)) whole_array = &array;
  section.type.bytes = link.item_bytes;
  if (!enter(array.data)) return false;
  if (link.item_bytes == 0) section.type.bytes = array.element_bytes;
  subscript(link, bounds, element_spacing(array, section.type.bytes));
  if (whole_array != nullptr) std::ranges::transform(bounds, lower_bounds_.begin(), &Bounds::lower);
  return true;
}

void Resolution::subscript_coarray(const Designator& designator, const Reference& link) {
  if (designator.bounds.size() != dimensions_of(link)) {
    refuse("this gfortran does not pass the bounds of an assumed-shape dummy coarray");
  }
  subscript(link, designator.bounds, static_cast<std::ptrdiff_t>(link.item_bytes));
}

void Resolution::subscript(const Reference& link, std::span<const Bounds> bounds,
                           std::ptrdiff_t spacing) {
  for (std::size_t d = 0; d < bounds.size(); ++d) {
    const Bounds& range = bounds[d];
    const std::ptrdiff_t stride = range.stride * spacing;
    const Reference::Index& index = link.array.indices[d];
    const Mode mode = link.array.modes[d];
    if (mode == Mode::single) {
      check_subscript(index.triplet.first, range, d);
      section.advance((index.triplet.first - range.lower) * stride);
    } else if (mode == Mode::vector) {
      const auto [values, size, kind] = index.vector;
      const std::ptrdiff_t* subscripts = vectors_.add(values, size, kind, 0, 1);
      for (std::size_t i = 0; i < size; ++i) check_subscript(subscripts[i], range, d);
      section.add(static_cast<std::ptrdiff_t>(size), 0,
                  vectors_.add(values, size, kind, range.lower, stride));
    } else {
      const bool has_first = mode == Mode::range || mode == Mode::open_end;
      const bool has_last = mode == Mode::range || mode == Mode::open_start;
      const Triplet triplet{has_first ? index.triplet.first : range.lower,
                            has_last ? index.triplet.last : range.upper, index.triplet.step};
      const std::ptrdiff_t extent = extent_of(triplet);
      section.add(extent, triplet.step * stride);
      if (extent == 0) continue;
      check_subscript(triplet.first, range, d);
      check_subscript(triplet.first + (extent - 1) * triplet.step, range, d);
      section.advance((triplet.first - range.lower) * stride);
    }
  }
}

void Resolution::subscript_fixed(const Reference& link) {
  const auto size = static_cast<std::ptrdiff_t>(link.item_bytes);
  const std::size_t dimensions = dimensions_of(link);
  for (std::size_t d = 0; d < dimensions; ++d) {
    const Mode mode = link.array.modes[d];
    CAFETTO_ASSERT(mode != Mode::vector);  // gfortran stops with an internal error instead
    const Triplet& triplet = link.array.indices[d].triplet;
    section.advance(triplet.first * size);
    if (mode != Mode::single) section.add(extent_of(triplet), triplet.step * size);
  }
}

}  // namespace cafetto::gfortran
