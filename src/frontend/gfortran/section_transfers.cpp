// The transfers of gfortran 12 to 14 that come with descriptors: all but those through components
// that are allocatable or pointers.
#include <algorithm>
#include <span>

#include "frontend/gfortran/adapter.hpp"
#include "frontend/gfortran/descriptor.hpp"
#include "frontend/gfortran/token.hpp"

namespace cafetto::gfortran {
namespace {

// The coindexed side of an assignment, as gfortran passes it.
struct Operand {
  const Token* token;
  std::size_t offset;
  int image;
  const Descriptor& array;
  const Subscript* subscripts;
  int kind;
};

void refuse_miscompiled(const Token& token, const Operand& operand) {
  const Descriptor& array = operand.array;
  if (array.type == TypeCode::character && token.type == TypeCode::character &&
      array.element_bytes == token.element_bytes && token.element_bytes != 0 &&
      operand.offset % token.element_bytes != 0) {
    refuse("this gfortran passes a coindexed substring with the whole string's length");
  }
  if (array.ndims != 0 && token.type == TypeCode::derived &&
      array.element_bytes < token.element_bytes &&
      array.span == static_cast<std::ptrdiff_t>(token.element_bytes) &&
      operand.offset % token.element_bytes == 0) {
    refuse("this gfortran loses the component's place in y(:)[k]%i");
  }
}

// With a vector subscript the descriptor gives the whole array's strides and lower bounds only.
void add_subscripts(Section& section, const Operand& operand, VectorOffsets& vectors) {
  const Descriptor& array = operand.array;
  const std::span subscripts(operand.subscripts, static_cast<std::size_t>(array.ndims));
  // An empty vector looks like a triplet, with whatever its memory held.
  if (std::ranges::all_of(subscripts, [](const Subscript& s) { return s.vector_size == 0; })) {
    return section.add(0, 0);
  }
  const Bounds* bounds = array.bounds();
  const auto spacing = std::max(array.span, static_cast<std::ptrdiff_t>(array.element_bytes));
  for (const Subscript& subscript : subscripts) {
    const auto [element_stride, lower, upper] = *bounds++;
    const std::ptrdiff_t stride = element_stride * spacing;
    if (const std::size_t size = subscript.vector_size; size != 0) {
      section.add(static_cast<std::ptrdiff_t>(size), 0,
                  vectors.add(subscript.vector.values, size, subscript.vector.kind, lower, stride));
    } else {
      section.advance((subscript.triplet.first - lower) * stride);
      section.add(extent_of(subscript.triplet), subscript.triplet.step * stride);
    }
  }
}

// A section with its image's addresses.
struct Place {
  int rank;
  Section section;
};

Place place_of(const Operand& operand, const cafetto_team* team, VectorOffsets& vectors) {
  const Token& token = allocated(operand.token);
  const Descriptor& array = operand.array;
  refuse_miscompiled(token, operand);
  // A complex scalar's offset is taken from a temporary.
  const bool is_complex_scalar = array.type == TypeCode::complex && array.ndims == 0 &&
                                 array.element_bytes == token.size && token.bounds.empty();
  const int rank = rank_of(operand.image, team);
  const AddressRange coarray = memory_on(rank, token);
  Place place{rank,
              {pointer_to(coarray.start + (is_complex_scalar ? 0 : operand.offset)),
               element_type(array.type, operand.kind, array.element_bytes)}};
  if (operand.subscripts == nullptr) {
    add_dimensions(place.section, array);
  } else {
    add_subscripts(place.section, operand, vectors);
  }
  check_bounds(place.section, coarray);
  return place;
}

// Spares us the subscripts of the other side, which may then be garbage.
bool is_empty_beside_vector(const Section& section, const Subscript* other_subscripts) {
  return other_subscripts != nullptr && section.count() == 0;
}

bool is_plain_numeric(const Descriptor& array) {
  return array.type <= TypeCode::complex &&
         array.span == static_cast<std::ptrdiff_t>(array.element_bytes);
}

// The common case in one pass over the descriptors: regular sections of like numbers, in shared
// memory. For anything else, errors included, it does nothing and returns false.
template <bool is_put>
bool copied_directly(const Operand& remote, const Descriptor& local, int local_kind) {
  const Descriptor& far = remote.array;
  const auto index = static_cast<std::size_t>(remote.image) - 1;
  if (index >= cafetto_direct_access.image_count || remote.token == nullptr ||
      remote.subscripts != nullptr || remote.kind != local_kind || far.type != local.type ||
      far.ndims != local.ndims || far.ndims == 0 || !is_plain_numeric(far) ||
      !is_plain_numeric(local)) {
    return false;
  }
  std::array<cafetto_axis, CAFETTO_MAX_DIMS> axes;
  std::size_t count = 0;
  const std::ptrdiff_t size = far.span;
  auto start = static_cast<std::ptrdiff_t>(remote.offset);
  std::ptrdiff_t end = start + size;
  for (int d = 0; d < far.ndims; ++d) {
    const std::ptrdiff_t extent = far.bounds()[d].extent();
    if (extent != local.bounds()[d].extent()) return false;
    if (extent == 1) continue;
    const std::ptrdiff_t there = far.bounds()[d].stride * size;
    const std::ptrdiff_t here = local.bounds()[d].stride * size;
    axes[count++] = {extent, is_put ? there : here, is_put ? here : there};
    (there < 0 ? start : end) += (extent - 1) * there;
  }
  const char* base = cafetto_direct_access.coarray_bases[index];
  const std::uintptr_t coarray = address_of(base) + remote.token->offset;
  const bool may_overlap = coarray == remote.token->own_address;
  if (base == nullptr || may_overlap || start < 0 ||
      end > static_cast<std::ptrdiff_t>(remote.token->size)) {
    return false;
  }
  void* there = pointer_to(coarray + remote.offset);
  return cafetto_copy_strided(is_put ? there : local.data, is_put ? local.data : there,
                              far.element_bytes, static_cast<int>(count), axes.data());
}

}  // namespace

CAFETTO_EXPORT void cafetto_gfortran12_get(const Token* token, std::size_t offset, int image,
                                           const Descriptor* remote, const Subscript* subscripts,
                                           const Descriptor* local, int remote_kind, int local_kind,
                                           bool /*may_overlap*/, int* stat) {
  const Operand operand{token, offset, image, *remote, subscripts, remote_kind};
  if (stat == nullptr && copied_directly<false>(operand, *local, local_kind)) return;
  statement("get", Status(stat), [&] {
    const Section to = section_of(*local, local_kind);
    if (is_empty_beside_vector(to, subscripts)) return;
    VectorOffsets vectors;
    const Place from = place_of(operand, nullptr, vectors);
    check(cafetto_assign(CAFETTO_LOCAL, &to, from.rank, &from.section));
  });
}

CAFETTO_EXPORT void cafetto_gfortran12_put(const Token* token, std::size_t offset, int image,
                                           const Descriptor* remote, const Subscript* subscripts,
                                           const Descriptor* local, int remote_kind, int local_kind,
                                           bool /*may_overlap*/, int* stat, void* const* team) {
  const Operand operand{token, offset, image, *remote, subscripts, remote_kind};
  if (stat == nullptr && team == nullptr && copied_directly<true>(operand, *local, local_kind)) {
    return;
  }
  statement("put", Status(stat), [&] {
    const Section from = section_of(*local, local_kind);
    if (is_empty_beside_vector(from, subscripts)) return;
    VectorOffsets vectors;
    const Place to = place_of(operand, team, vectors);
    check(cafetto_assign(to.rank, &to.section, CAFETTO_LOCAL, &from));
  });
}

CAFETTO_EXPORT void cafetto_gfortran12_get_scalar(const Token* token, std::size_t offset, int image,
                                                  void* value, TypeCode type, int kind) {
  const Descriptor scalar{
      .data = value, .element_bytes = static_cast<std::size_t>(kind), .type = type};
  cafetto_gfortran12_get(token, offset, image, &scalar, nullptr, &scalar, kind, kind, false,
                         nullptr);
}

CAFETTO_EXPORT void cafetto_gfortran12_put_scalar(const Token* token, std::size_t offset, int image,
                                                  void* value, TypeCode type, int kind) {
  const Descriptor scalar{
      .data = value, .element_bytes = static_cast<std::size_t>(kind), .type = type};
  cafetto_gfortran12_put(token, offset, image, &scalar, nullptr, &scalar, kind, kind, false,
                         nullptr, nullptr);
}

CAFETTO_EXPORT void _gfortran_caf_sendget(const Token* to_token, std::size_t to_offset,
                                          int to_image, const Descriptor* to_array,
                                          const Subscript* to_subscripts, const Token* from_token,
                                          std::size_t from_offset, int from_image,
                                          const Descriptor* from_array,
                                          const Subscript* from_subscripts, int to_kind,
                                          int from_kind, bool /*may_overlap*/, int* stat) {
  statement("copy between images", Status(stat), [&] {
    VectorOffsets vectors;
    const Place from =
        place_of({from_token, from_offset, from_image, *from_array, from_subscripts, from_kind},
                 nullptr, vectors);
    if (is_empty_beside_vector(from.section, to_subscripts)) return;
    const Place to = place_of({to_token, to_offset, to_image, *to_array, to_subscripts, to_kind},
                              nullptr, vectors);
    check(cafetto_assign(to.rank, &to.section, from.rank, &from.section));
  });
}

}  // namespace cafetto::gfortran
