// The transfers of gfortran 12 to 14 that come as chains of references. A chain is followed here if
// it stays in shared memory, and otherwise by the image that it belongs to.
#include <algorithm>
#include <cstdlib>

#include "frontend/gfortran/designator.hpp"
#include "frontend/gfortran/token.hpp"
#include "support/bytes.hpp"

namespace cafetto::gfortran {
namespace {

using Outcome = Resolution::Outcome;

Designator designator_of(const Token* token, const Reference* references, int type, int kind) {
  return {allocated(token).offset,     token->size, token->bounds, references,
          static_cast<TypeCode>(type), kind};
}

const Section& found_section(const Resolution& resolution, int rank) {
  if (resolution.outcome == Outcome::unallocated) {
    fault("the component is not allocated or associated on image ", rank + 1);
  }
  return resolution.section;
}

// The element that `local` can be copied to or from as it is, if there is one.
std::byte* like_scalar(const char* operation, const Token* token, int image,
                       const Reference* references, int type, bool same_kind,
                       const Descriptor& local, const int* stat) {
  if (local.ndims != 0 || local.type != static_cast<TypeCode>(type) || !same_kind ||
      local.data == nullptr || stat != nullptr) {
    return nullptr;
  }
  std::size_t bytes = 0;
  std::byte* element = nullptr;
  prepare(operation, [&] { element = find_element(token, image, references, bytes); });
  return bytes == local.element_bytes ? element : nullptr;
}

void write_shape(Message& message, const Section& section) {
  message.write(section.base);
  message.write(section.type);
  message.write(section.ndims);
  for (const cafetto_dim& dim : section) {
    message.write(dim);
    if (dim.offsets != nullptr)
      message.write_bytes(dim.offsets, static_cast<std::size_t>(dim.extent) * sizeof *dim.offsets);
  }
}

// The result refers to the message for its vector subscripts.
Section read_shape(Reader& message) {
  const auto* base = message.read<void*>();
  Section section(base, message.read<ElementType>());
  const int ndims = message.read<int>();
  require_in_message(ndims <= CAFETTO_MAX_DIMS, "an array has no such rank");
  while (section.ndims < ndims) {
    const auto dim = message.read<cafetto_dim>();
    require_in_message(dim.extent >= 0, "an extent is negative");
    const auto count = static_cast<std::size_t>(dim.extent);
    section.add(
        dim.extent, dim.stride,
        dim.offsets == nullptr ? nullptr : message.read_array<std::ptrdiff_t>(count).data());
  }
  return section;
}

// A value in a message: its shape, and its packed elements.
void write_value(Message& message, const Section& value) {
  write_shape(message, value.packed_at(nullptr));
  message.write_elements(value);
}

Section read_value(Reader& message) {
  Section value = read_shape(message);
  value.base = const_cast<std::byte*>(message.read_items(value.count(), value.type.bytes));
  return value;
}

// Between nodes, larger values go as sections, in bounded pieces, once their place is known.
constexpr std::size_t largest_value_in_message = mib;

void locate_at_target(int /*caller*/, Reader& arguments, Message& results) {
  std::vector<Reference> links;
  const Resolution place(Designator::read_from(arguments, links), own_rank());
  write_shape(results, found_section(place, own_rank()));
}

struct GetResult {
  bool has_lower_bounds;
  bool has_value;  // or else only its place
};

void get_at_target(int caller, Reader& arguments, Message& results) {
  std::vector<Reference> links;
  const Resolution source(Designator::read_from(arguments, links), own_rank());
  const Section& section = found_section(source, own_rank());
  const GetResult result{source.lower_bounds() != nullptr,
                         shares_memory(caller) || section.bytes() <= largest_value_in_message};
  results.write(result);
  (result.has_value ? write_value : write_shape)(results, section);
  if (!result.has_lower_bounds) return;
  results.write_bytes(source.lower_bounds(),
                      static_cast<std::size_t>(section.ndims) * sizeof(std::ptrdiff_t));
}

void put_at_target(int /*caller*/, Reader& arguments, Message& /*results*/) {
  std::vector<Reference> links;
  const Resolution target(Designator::read_from(arguments, links), own_rank());
  assign(found_section(target, own_rank()), read_value(arguments));
}

void inquire_at_target(int /*caller*/, Reader& arguments, Message& results) {
  std::vector<Reference> links;
  results.write(Resolution(Designator::read_from(arguments, links), own_rank()).outcome);
}

constexpr std::array<Procedure, 4> designator_procedures{locate_at_target, get_at_target,
                                                         put_at_target, inquire_at_target};

// For a place that only its image can find. `value` is what is put, or what has been got.
[[gnu::noinline]] void observe_at_target(const Designator& designator, int rank, Use use,
                                         const Section& value) {
  if (!layout().observes_addresses)
    return cafetto_observe(rank, use == Use::write, value.bytes(), nullptr);
  Request request(locate_at_target);
  designator.write_to(request);
  Reader shape = request.call(rank);
  observe(rank, use, read_shape(shape));
}

void observe_local(const Descriptor& local, Use use) {
  if (layout().observes_addresses) observe(CAFETTO_LOCAL, use, section_of(local, 0));
}

// Calls take(the value, its lower bounds or null).
template <class Take>
void with_value(const Designator& designator, int rank, Take take) {
  const Resolution source(designator, rank);
  if (source.outcome != Outcome::out_of_reach) [[likely]] {
    if (is_observed()) observe(rank, Use::read, found_section(source, rank));
    return take(found_section(source, rank), source.lower_bounds());
  }
  Request get(get_at_target);
  designator.write_to(get);
  Reader results = get.call(rank);
  const auto result = results.read<GetResult>();
  Section value = result.has_value ? read_value(results) : read_shape(results);
  Buffer fetched;
  if (!result.has_value) {
    const Section far = std::exchange(value, value.packed_at(fetched.extend(value.bytes())));
    check(cafetto_assign(CAFETTO_LOCAL, &value, rank, &far));
  } else if (is_observed()) {
    observe_at_target(designator, rank, Use::read, value);
  }
  const auto ndims = static_cast<std::size_t>(value.ndims);
  take(value, result.has_lower_bounds ? results.read_array<std::ptrdiff_t>(ndims).data() : nullptr);
}

bool has_shape_of(const Descriptor& array, const Section& value) {
  return array.data != nullptr &&
         std::ranges::equal(std::span(array.bounds(), static_cast<std::size_t>(value.ndims)), value,
                            {}, &Bounds::extent, &cafetto_dim::extent);
}

// The old block goes last, since the value may lie in it.
void reallocate_and_assign(Descriptor& array, int kind, const Section& value,
                           const std::ptrdiff_t* lower_bounds) {
  void* old = array.data;
  describe_packed(array, allocate_for_program(value.count() * array.element_bytes), value,
                  lower_bounds);
  assign(section_of(array, kind), value);
  std::free(old);
}

void store_at_target(const Designator& designator, int rank, const Section& value,
                     const void* call_site) {
  const bool in_pieces = !shares_memory(rank) && value.bytes() > largest_value_in_message;
  Request request(in_pieces ? locate_at_target : put_at_target);
  designator.write_to(request);
  if (in_pieces) {
    Reader place = request.call(rank);
    const Section far = read_shape(place);
    return check(cafetto_assign(rank, &far, CAFETTO_LOCAL, &value));
  }
  if (is_observed()) observe_at_target(designator, rank, Use::write, value);
  write_value(request, value);
  request.post(rank, call_site);
}

void store(const Designator& designator, int rank, const Section& value,
           const std::ptrdiff_t* lower_bounds, const void* call_site) {
  const Resolution target(designator, rank);
  if (target.outcome == Outcome::found && is_observed()) observe(rank, Use::write, target.section);
  if (target.outcome == Outcome::out_of_reach)
    return store_at_target(designator, rank, value, call_site);
  // d%v = d[k]%v comes here as an assignment to this image, where allocation is automatic.
  const ElementType& type = target.section.type;
  if (rank == own_rank() && type.bytes != 0) {
    if (Descriptor* array = target.whole_array;
        array != nullptr && value.ndims != 0 && !has_shape_of(*array, value)) {
      *array = {array->data,     0, type.bytes, 0, static_cast<std::int8_t>(value.ndims),
                designator.type, 0, 0};
      return reallocate_and_assign(*array, designator.kind, value, lower_bounds);
    }
    if (target.whole_scalar != nullptr && *target.whole_scalar == nullptr) {
      *target.whole_scalar = allocate_for_program(type.bytes);
      return assign(Section(*target.whole_scalar, type), value);
    }
  }
  assign(found_section(target, rank), value);
}

}  // namespace

constinit const std::span<const Procedure> remote_procedures = designator_procedures;

CAFETTO_EXPORT void _gfortran_caf_get_by_ref(const Token* token, int image, Descriptor* local,
                                             const Reference* references, int local_kind,
                                             int remote_kind, bool /*may_overlap*/,
                                             bool may_reallocate, int* stat, int remote_type) {
  if (const std::byte* element = like_scalar("get", token, image, references, remote_type,
                                             local_kind == remote_kind, *local, stat)) {
    return move_bytes(local->data, element, local->element_bytes);
  }
  statement("get", Status(stat), [&] {
    with_value(designator_of(token, references, remote_type, remote_kind), rank_of(image),
               [&](const Section& value, const std::ptrdiff_t* lower_bounds) {
                 const bool may_allocate = may_reallocate || local->data == nullptr;
                 if (may_allocate && value.ndims == local->ndims && !has_shape_of(*local, value)) {
                   return reallocate_and_assign(*local, local_kind, value, lower_bounds);
                 }
                 assign(section_of(*local, local_kind), value);
               });
    observe_local(*local, Use::write);
  });
}

CAFETTO_EXPORT void _gfortran_caf_send_by_ref(const Token* token, int image,
                                              const Descriptor* local, const Reference* references,
                                              int remote_kind, int local_kind, bool /*may_overlap*/,
                                              bool /*may_reallocate*/, int* stat, int remote_type) {
  const void* call_site = __builtin_return_address(0);
  if (std::byte* element = like_scalar("put", token, image, references, remote_type,
                                       local_kind == remote_kind, *local, stat)) {
    return move_bytes(element, local->data, local->element_bytes);
  }
  statement("put", Status(stat), [&] {
    observe_local(*local, Use::read);
    store(designator_of(token, references, remote_type, remote_kind), rank_of(image),
          section_of(*local, local_kind), nullptr, call_site);
  });
}

CAFETTO_EXPORT void _gfortran_caf_sendget_by_ref(const Token* to_token, int to_image,
                                                 const Reference* to_references,
                                                 const Token* from_token, int from_image,
                                                 const Reference* from_references, int to_kind,
                                                 int from_kind, bool /*may_overlap*/, int* to_stat,
                                                 int* from_stat, int to_type, int from_type) {
  const void* call_site = __builtin_return_address(0);
  int* stat = from_stat != nullptr ? from_stat : to_stat;
  if (to_stat != nullptr) *to_stat = 0;
  statement("copy between images", Status(stat), [&] {
    with_value(designator_of(from_token, from_references, from_type, from_kind),
               rank_of(from_image), [&](const Section& value, const std::ptrdiff_t* lower_bounds) {
                 store(designator_of(to_token, to_references, to_type, to_kind), rank_of(to_image),
                       value, lower_bounds, call_site);
               });
  });
}

CAFETTO_EXPORT int _gfortran_caf_is_present(const Token* token, int image,
                                            const Reference* references) {
  Outcome outcome{};
  statement("ALLOCATED", [&] {
    const Designator designator = designator_of(token, references, 0, 0);
    const int rank = rank_of(image);
    outcome = Resolution(designator, rank).outcome;
    if (outcome != Outcome::out_of_reach) return;
    Request inquiry(inquire_at_target);
    designator.write_to(inquiry);
    outcome = inquiry.call(rank).read<Outcome>();
  });
  return outcome == Outcome::found ? 1 : 0;
}

}  // namespace cafetto::gfortran
