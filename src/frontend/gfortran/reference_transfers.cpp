// The transfers of gfortran 12 to 14 that come as chains of references. A chain is followed here if
// it stays in shared memory, and otherwise by the image that it belongs to.
#include <algorithm>
#include <cstdlib>

#include "api/statement.hpp"
#include "core/data/copy.hpp"
#include "core/data/network_sections.hpp"
#include "core/data/transfer.hpp"
#include "core/job/remote.hpp"
#include "frontend/gfortran/designator.hpp"
#include "frontend/gfortran/token.hpp"
#include "node/shared_malloc.hpp"

namespace cafetto::gfortran {
namespace {

using core::Section;
using Outcome = Resolution::Outcome;

Designator designator_of(const Token* token, const Reference* references, int type, int kind) {
  return {allocated(token), token->bounds, references, static_cast<TypeCode>(type), kind};
}

int rank_of(int image, const int* stat) {
  const int rank = core::current_team().rank_of(image);
  if (stat != nullptr) core::require_not_failed(rank);
  return rank;
}

const Section& found_section(const Resolution& resolution, int rank) {
  if (resolution.outcome == Outcome::unallocated) {
    core::fault("the component is not allocated or associated on image ", rank + 1);
  }
  return resolution.section;
}

// The element that `local` can be copied to or from as it is, if there is one.
std::byte* like_scalar(const Token* token, int image, const Reference* references, int type,
                       bool same_kind, const Descriptor& local, const int* stat) {
  if (local.ndims != 0 || local.type != static_cast<TypeCode>(type) || !same_kind ||
      local.data == nullptr || stat != nullptr || core::observer != nullptr) {
    return nullptr;
  }
  std::size_t bytes = 0;
  std::byte* element = find_element(allocated(token), rank_of(image, nullptr), references, bytes);
  return bytes == local.element_bytes ? element : nullptr;
}

// A value in a message: its shape, and its packed elements.
void write_value(Buffer& message, const Section& value) {
  core::write_shape(message, value.packed_at(nullptr));
  core::pack(message.extend(value.bytes()), value, 0, value.count());
}

Section read_value(Reader& message) {
  Section value = core::read_shape(message);
  value.base = const_cast<std::byte*>(message.read_bytes(value.bytes()));
  return value;
}

// Between nodes, larger values go as sections, in bounded pieces, once their place is known.
constexpr std::size_t largest_value_in_message = mib;

void locate_at_target(int /*caller*/, Reader& arguments, Buffer& results) {
  std::vector<Reference> links;
  const Resolution place(Designator::read_from(arguments, links), core::job.rank);
  core::write_shape(results, found_section(place, core::job.rank));
}

struct GetResult {
  bool has_lower_bounds;
  bool has_value;  // or else only its place
};

void get_at_target(int caller, Reader& arguments, Buffer& results) {
  std::vector<Reference> links;
  const Resolution source(Designator::read_from(arguments, links), core::job.rank);
  const Section& section = found_section(source, core::job.rank);
  const GetResult result{source.lower_bounds() != nullptr,
                         core::is_on_node(caller) || section.bytes() <= largest_value_in_message};
  results.write(result);
  (result.has_value ? write_value : core::write_shape)(results, section);
  if (!result.has_lower_bounds) return;
  results.write_bytes(source.lower_bounds(),
                      static_cast<std::size_t>(section.ndims) * sizeof(std::ptrdiff_t));
}

void put_at_target(int /*caller*/, Reader& arguments, Buffer& /*results*/) {
  std::vector<Reference> links;
  const Resolution target(Designator::read_from(arguments, links), core::job.rank);
  core::assign(found_section(target, core::job.rank), read_value(arguments));
}

void inquire_at_target(int /*caller*/, Reader& arguments, Buffer& results) {
  std::vector<Reference> links;
  results.write(Resolution(Designator::read_from(arguments, links), core::job.rank).outcome);
}

// `value` is what is put, or what has been got.
[[gnu::noinline]] void observe(const Designator& designator, const Resolution& place, int rank,
                               core::Use use, const Section& value) {
  if (place.outcome == Outcome::found)
    return core::observe_transfer(rank, use, &place.section, nullptr);
  if (place.outcome == Outcome::unallocated || !core::observer->wants_addresses) {
    return core::observer->transfer(rank, use, value.bytes());
  }
  core::RemoteCall request(locate_at_target);
  designator.write_to(request.arguments());
  Reader shape = request.call(rank);
  const Section far = core::read_shape(shape);
  core::observe_transfer(rank, use, &far, nullptr);
}

void observe_local(const Descriptor& local, core::Use use) {
  if (core::observer == nullptr || !core::observer->wants_addresses) return;
  core::observer->access(core::job.rank, use, section_of(local, 0));
}

// Calls use(the value, its lower bounds or null).
template <class Use>
void with_value(const Designator& designator, int rank, Use use) {
  const Resolution source(designator, rank);
  if (source.outcome != Outcome::out_of_reach) [[likely]] {
    if (core::observer != nullptr)
      observe(designator, source, rank, core::Use::read, found_section(source, rank));
    return use(found_section(source, rank), source.lower_bounds());
  }
  core::RemoteCall get(get_at_target);
  designator.write_to(get.arguments());
  Reader results = get.call(rank);
  const auto result = results.read<GetResult>();
  Section value = result.has_value ? read_value(results) : core::read_shape(results);
  Buffer fetched;
  if (!result.has_value) {
    const Section far = std::exchange(value, value.packed_at(fetched.extend(value.bytes())));
    core::get_far(value, rank, far);
  }
  if (core::observer != nullptr) observe(designator, source, rank, core::Use::read, value);
  const auto* lower_bounds = reinterpret_cast<const std::ptrdiff_t*>(results.rest().data());
  use(value, result.has_lower_bounds ? lower_bounds : nullptr);
}

bool has_shape_of(const Descriptor& array, const Section& value) {
  return array.data != nullptr &&
         std::ranges::equal(std::span(array.bounds(), static_cast<std::size_t>(value.ndims)), value,
                            {}, &Bounds::extent, &core::Dim::extent);
}

void* allocate_for(const Section& value, std::size_t element_bytes) {
  void* block = node::fortran_malloc(std::max<std::size_t>(value.count() * element_bytes, 1));
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

// The old block goes last, since the value may lie in it.
void reallocate_and_assign(Descriptor& array, int kind, const Section& value,
                           const std::ptrdiff_t* lower_bounds) {
  void* old = array.data;
  describe_packed(array, allocate_for(value, array.element_bytes), value, lower_bounds);
  core::assign(section_of(array, kind), value);
  std::free(old);
}

void store_at_target(const Designator& designator, int rank, const Section& value,
                     const void* call_site) {
  const bool in_pieces = !core::is_on_node(rank) && value.bytes() > largest_value_in_message;
  core::RemoteCall request(in_pieces ? locate_at_target : put_at_target);
  designator.write_to(request.arguments());
  if (in_pieces) {
    Reader place = request.call(rank);
    return core::put_far(rank, core::read_shape(place), value);
  }
  write_value(request.arguments(), value);
  request.post(rank, call_site);
}

void store(const Designator& designator, int rank, const Section& value,
           const std::ptrdiff_t* lower_bounds, const void* call_site) {
  const Resolution target(designator, rank);
  if (core::observer != nullptr) observe(designator, target, rank, core::Use::write, value);
  if (target.outcome == Outcome::out_of_reach)
    return store_at_target(designator, rank, value, call_site);
  // d%v = d[k]%v comes here as an assignment to this image, where allocation is automatic.
  const core::ElementType& type = target.section.type;
  if (rank == core::job.rank && type.bytes != 0) {
    if (Descriptor* array = target.whole_array;
        array != nullptr && value.ndims != 0 && !has_shape_of(*array, value)) {
      *array = {array->data,     0, type.bytes, 0, static_cast<std::int8_t>(value.ndims),
                designator.type, 0, 0};
      return reallocate_and_assign(*array, designator.kind, value, lower_bounds);
    }
    if (target.whole_scalar != nullptr && *target.whole_scalar == nullptr) {
      *target.whole_scalar = allocate_for(value, type.bytes);
      return core::assign(Section(*target.whole_scalar, type), value);
    }
  }
  core::assign(found_section(target, rank), value);
}

}  // namespace

CAFETTO_EXPORT void _gfortran_caf_get_by_ref(const Token* token, int image, Descriptor* local,
                                             const Reference* references, int local_kind,
                                             int remote_kind, bool /*may_overlap*/,
                                             bool may_reallocate, int* stat, int remote_type) {
  statement("get", {stat}, [&] {
    if (const std::byte* element = like_scalar(token, image, references, remote_type,
                                               local_kind == remote_kind, *local, stat)) {
      return core::move_bytes(local->data, element, local->element_bytes);
    }
    with_value(designator_of(token, references, remote_type, remote_kind), rank_of(image, stat),
               [&](const Section& value, const std::ptrdiff_t* lower_bounds) {
                 const bool may_allocate = may_reallocate || local->data == nullptr;
                 if (may_allocate && value.ndims == local->ndims && !has_shape_of(*local, value)) {
                   return reallocate_and_assign(*local, local_kind, value, lower_bounds);
                 }
                 core::assign(section_of(*local, local_kind), value);
               });
    observe_local(*local, core::Use::write);
  });
}

CAFETTO_EXPORT void _gfortran_caf_send_by_ref(const Token* token, int image,
                                              const Descriptor* local, const Reference* references,
                                              int remote_kind, int local_kind, bool /*may_overlap*/,
                                              bool /*may_reallocate*/, int* stat, int remote_type) {
  const void* call_site = __builtin_return_address(0);
  statement("put", {stat}, [&] {
    if (std::byte* element = like_scalar(token, image, references, remote_type,
                                         local_kind == remote_kind, *local, stat)) {
      return core::move_bytes(element, local->data, local->element_bytes);
    }
    observe_local(*local, core::Use::read);
    store(designator_of(token, references, remote_type, remote_kind), rank_of(image, stat),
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
  statement("copy between images", {stat}, [&] {
    with_value(designator_of(from_token, from_references, from_type, from_kind),
               rank_of(from_image, stat),
               [&](const Section& value, const std::ptrdiff_t* lower_bounds) {
                 store(designator_of(to_token, to_references, to_type, to_kind),
                       rank_of(to_image, stat), value, lower_bounds, call_site);
               });
  });
}

CAFETTO_EXPORT int _gfortran_caf_is_present(const Token* token, int image,
                                            const Reference* references) {
  Outcome outcome{};
  statement("ALLOCATED", {}, [&] {
    const Designator designator = designator_of(token, references, 0, 0);
    const int rank = rank_of(image, nullptr);
    outcome = Resolution(designator, rank).outcome;
    if (outcome != Outcome::out_of_reach) return;
    core::RemoteCall inquiry(inquire_at_target);
    designator.write_to(inquiry.arguments());
    outcome = inquiry.call(rank).read<Outcome>();
  });
  return outcome == Outcome::found ? 1 : 0;
}

}  // namespace cafetto::gfortran
