#include "frontend/gfortran/accessor_transfers.hpp"

#include <cstdlib>
#include <memory>

#include "frontend/gfortran/descriptor.hpp"
#include "support/bytes.hpp"

namespace cafetto::gfortran {
namespace {

// The subscripts exist only as code, so only the number of bytes is known.
void observe_remote(const Access& access, Use use, std::size_t bytes) {
  if (access.coarray.size == 0) return;  // an accessor is fetching its subscripts
  cafetto_observe(access.rank, use == Use::write, bytes, nullptr);
}

struct Free {
  void operator()(const void* block) const { std::free(const_cast<void*>(block)); }
};
using MallocBlock = std::unique_ptr<const void, Free>;

struct ScalarSize {
  std::size_t size;
  std::size_t length;
  bool is_string;
  bool size_is_doubtful;  // between two images, gfortran passes a wrong one for a coarray's element
};

// Calls take(the scalar's bytes), and updates the length.
template <class Take>
void with_scalar_here(Access& access, ScalarSize& scalar, Take take) {
  bool must_free = false;
  const std::byte* address =
      access.locate_scalar(scalar.is_string ? &scalar.length : nullptr, must_free);
  const MallocBlock owner(must_free ? address : nullptr);
  std::size_t bytes = scalar.is_string ? scalar.size * scalar.length : scalar.size;
  const std::size_t offset = address_of(address) - access.coarray.start;
  if (scalar.size_is_doubtful && access.coarray.contains(address)) {
    bytes = std::min(std::max(bytes, access.element_bytes), access.coarray.size - offset);
  }
  if (!access.has_pointers && !must_free)
    check_bounds({address_of(address), bytes}, access.coarray);
  take(Bytes(address, bytes));
}

void get_scalar_at_target(int /*caller*/, Reader& arguments, Message& results) {
  Access access = Access::read_from(arguments);
  auto scalar = arguments.read<ScalarSize>();
  with_scalar_here(access, scalar, [&](Bytes value) {
    results.write(scalar.length);
    results.write(value.size());
    results.write_bytes(value.data(), value.size());
  });
}

template <class Take>
void with_scalar(Access& access, ScalarSize& scalar, Take take) {
  const auto observe_and_take = [&](Bytes value) {
    if (is_observed()) observe_remote(access, Use::read, value.size());
    take(value);
  };
  if (access.can_run_here()) return with_scalar_here(access, scalar, observe_and_take);
  Request get(get_scalar_at_target);
  access.write_to(get);
  get.write(scalar);
  Reader results = get.call(access.rank);
  scalar.length = results.read<std::size_t>();
  const auto bytes = results.read<std::size_t>();
  observe_and_take(Bytes(results.read_bytes(bytes), bytes));
}

// Accessors index a buffer from 1, whatever its descriptor says.
void rebase(Descriptor& array) {
  array.offset = 0;
  for (int d = 0; d < array.ndims; ++d) {
    Bounds& bounds = array.bounds()[d];
    bounds = {bounds.stride, 1, bounds.extent()};
    array.offset -= bounds.stride;
  }
}

// The accessor's element size can be trusted, but not its span.
Section packed_section(const Descriptor& array) {
  Section section(array.data, untyped(array.element_bytes));
  for (int d = 0; d < array.ndims; ++d)
    section.add(array.bounds()[d].extent(), static_cast<std::ptrdiff_t>(section.bytes()));
  return section;
}

void get_array_at_target(int /*caller*/, Reader& arguments, Message& results) {
  Access access = Access::read_from(arguments);
  auto length = arguments.read<std::size_t>();
  FullDescriptor value{.head = arguments.read<Descriptor>()};
  require_in_message(value.head.data == nullptr, "it names memory for a result");
  access.get_array(value.head, &length);
  const MallocBlock owner(value.head.data);
  results.write(length);
  value.write_to(results);
  results.write_bytes(value.head.data, packed_section(value.head).bytes());
}

void put_at_target(int /*caller*/, Reader& arguments, Message& /*results*/) {
  Access access = Access::read_from(arguments);
  const auto length = arguments.read<std::size_t>();
  const bool is_array = arguments.read<bool>();
  FullDescriptor array;
  if (is_array) array.read_from(arguments);
  const Bytes rest = arguments.rest();
  require_in_message(!is_array || packed_section(array.head).bytes() <= rest.size(),
                     "it is too short");
  // Messages are aligned to 8 bytes, and some types need 16.
  Buffer aligned;
  const bool may_need_more =
      rest.size() % 16 == 0 && (!is_array || array.head.element_bytes % 16 == 0);
  if (may_need_more && address_of(rest.data()) % 16 != 0)
    aligned.write_bytes(rest.data(), rest.size());
  array.head.data = aligned.size() != 0 ? aligned.data() : const_cast<std::byte*>(rest.data());
  access.put(is_array ? &array : array.head.data, length);
}

void begin_put(Request& put, const Access& access, const std::size_t* length, bool is_array) {
  access.write_to(put);
  put.write(length == nullptr ? 0 : *length);
  put.write(is_array);
}

void finish_put(Request& put, const Access& access, const void* call_site) {
  if (access.may_call_back()) {
    put.call(access.rank);
  } else {
    put.post(access.rank, call_site);
  }
}

void inquire_at_target(int /*caller*/, Reader& arguments, Message& results) {
  Access access = Access::read_from(arguments);
  results.write(access.is_present(arguments.read<bool>()));
}

void put_bytes(Access& access, Bytes value, const std::size_t* length, const void* call_site) {
  if (is_observed()) observe_remote(access, Use::write, value.size());
  if (access.can_run_here()) return access.put(value.data(), length == nullptr ? 0 : *length);
  Request put(put_at_target);
  begin_put(put, access, length, false);
  put.write_bytes(value.data(), value.size());
  finish_put(put, access, call_site);
}

void fetch_array(Access& access, Descriptor& result, std::size_t* length) {
  if (access.can_run_here()) {
    if (result.data == nullptr) return access.get_array(result, length);
    FullDescriptor buffer;
    buffer.copy_from(result);
    rebase(buffer.head);
    return access.get_array(buffer.head, length);
  }
  Request get(get_array_at_target);
  access.write_to(get);
  get.write(length == nullptr ? 0 : *length);
  Descriptor empty = result;
  empty.data = nullptr;
  get.write(empty);
  Reader results = get.call(access.rank);
  const auto value_length = results.read<std::size_t>();
  if (length != nullptr) *length = value_length;
  FullDescriptor value;
  value.read_from(results);
  const std::size_t bytes = packed_section(value.head).bytes();
  if (result.data == nullptr) {
    result = value.head;
    std::copy_n(value.bounds.begin(), result.ndims, result.bounds());
    result.data = allocate_for_program(bytes);
  } else if (packed_section(result).count() != packed_section(value.head).count()) {
    fault("the two sides differ in size");
  }
  std::copy_n(results.read_bytes(bytes), bytes, static_cast<std::byte*>(result.data));
}

constexpr std::array<Procedure, 4> accessor_procedures{get_scalar_at_target, get_array_at_target,
                                                       put_at_target, inquire_at_target};

}  // namespace

constinit const std::span<const Procedure> remote_procedures = accessor_procedures;

void get_scalar(Access& access, void* result, std::size_t size, std::size_t* length) {
  const std::size_t room = length == nullptr ? size : size * *length;
  ScalarSize scalar{size, length == nullptr ? 0 : *length, length != nullptr, false};
  with_scalar(access, scalar,
              [&](Bytes value) { move_bytes(result, value.data(), std::min(room, value.size())); });
  if (is_observed()) observe(CAFETTO_LOCAL, Use::write, {result, untyped(room)});
}

void put_scalar(Access& access, const void* value, std::size_t size, const std::size_t* length,
                const void* call_site) {
  const std::size_t bytes = length == nullptr ? size : size * *length;
  if (is_observed()) observe(CAFETTO_LOCAL, Use::read, {value, untyped(bytes)});
  put_bytes(access, {static_cast<const std::byte*>(value), bytes}, length, call_site);
}

void copy_scalar(Access& to, Access& from, std::size_t size, bool is_string,
                 const void* call_site) {
  ScalarSize scalar{size, is_string ? from.base_length : 0, is_string, true};
  with_scalar(from, scalar, [&](Bytes value) {
    Buffer copy;  // aligned, and apart from the target
    copy.write_bytes(value.data(), value.size());
    put_bytes(to, {copy.data(), value.size()}, is_string ? &scalar.length : nullptr, call_site);
  });
}

void get_array(Access& access, Descriptor& result, std::size_t* length) {
  fetch_array(access, result, length);
  if (!is_observed()) return;
  observe_remote(access, Use::read, packed_section(result).bytes());
  observe(CAFETTO_LOCAL, Use::write, packed_section(result));
}

void put_array(Access& access, const Descriptor& value, const std::size_t* length,
               const void* call_site) {
  const Section elements = section_of(value, 0);
  if (is_observed()) {
    observe_remote(access, Use::write, elements.bytes());
    observe(CAFETTO_LOCAL, Use::read, elements);
  }
  // An accessor copies forwards, with no regard for overlap.
  const bool may_overlap =
      access.rank == own_rank() && (access.has_pointers || access.coarray.contains(value.data));
  if (!may_overlap && access.can_run_here())
    return access.put(&value, length == nullptr ? 0 : *length);
  Request put(put_at_target);
  begin_put(put, access, length, true);
  FullDescriptor packed;
  packed.copy_from(value);
  describe_packed(packed.head, nullptr, elements, nullptr);
  packed.write_to(put);
  put.write_elements(elements);
  finish_put(put, access, call_site);
}

bool is_present(Access& access, bool passes_pointer) {
  if (access.can_run_here()) return access.is_present(passes_pointer);
  Request inquiry(inquire_at_target);
  access.write_to(inquiry);
  inquiry.write(passes_pointer);
  return inquiry.call(access.rank).read<bool>();
}

}  // namespace cafetto::gfortran
