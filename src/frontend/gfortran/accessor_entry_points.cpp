// The transfer entry points of gfortran 15 and 16.
#include <cstdlib>

#include "frontend/gfortran/accessor_table.hpp"
#include "frontend/gfortran/accessor_transfers.hpp"
#include "frontend/gfortran/adapter.hpp"
#include "frontend/gfortran/token.hpp"
#include "support/bytes.hpp"

namespace cafetto::gfortran {
namespace {

struct Selector {
  int image;
  int* stat;
  const void* team;
  const int* team_number;

  [[nodiscard]] int rank() const {
    return rank_of(image, TeamArgument(team).get(), Widened(team_number).get());
  }
};

struct Operand {
  const void* token;
  const Descriptor* descriptor;
  const std::size_t* length;
  int accessor;
  const void* extra;
  std::size_t extra_bytes;
};

Access access_to(const Operand& operand, const Selector& selector) {
  Access access;
  access.accessor = operand.accessor;
  access.base_length = operand.length == nullptr ? 0 : *operand.length;
  access.origin = {own_rank(), operand.extra};
  access.extra = {static_cast<const std::byte*>(operand.extra), operand.extra_bytes};
  if (const Origin* origin = running_origin; origin != nullptr && origin == operand.token) {
    access.rank = origin->rank;
    access.has_pointers = true;
    access.base = static_cast<std::byte*>(const_cast<void*>(origin->extra));
    return access;
  }
  const Token& token = allocated(static_cast<const Token*>(operand.token));
  access.rank = selector.rank();
  access.coarray = memory_on(access.rank, token);
  access.base = pointer_to(access.coarray.start);
  access.has_pointers = token.type == TypeCode::derived || token.type > TypeCode::character;
  access.base_is_string = token.type == TypeCode::character;
  access.element_bytes = token.element_bytes;
  if (operand.descriptor != nullptr) {
    // A dummy argument's descriptor may start inside the coarray.
    const std::size_t offset = address_of(operand.descriptor->data) - token.own_address;
    if (offset > token.size) refuse("this gfortran passes a copy of the dummy coarray");
    access.is_described = true;
    access.descriptor.copy_from(*operand.descriptor);
    access.descriptor.head.data = access.base + offset;
  }
  return access;
}

void copy(const Operand& to_operand, const Selector& to_selector, const Operand& from_operand,
          const Selector& from_selector, std::size_t size, bool is_scalar, const void* call_site) {
  Access from = access_to(from_operand, from_selector);
  Access to = access_to(to_operand, to_selector);
  const bool is_string = from_operand.length != nullptr;
  if (is_scalar) return copy_scalar(to, from, size, is_string, call_site);
  FullDescriptor value{};
  std::size_t length = from.base_length;
  get_array(from, value.head, &length);
  value.head.span = static_cast<std::ptrdiff_t>(value.head.element_bytes);
  put_array(to, value.head, &length, call_site);
  std::free(value.head.data);
}

// The common case that must be fast: a coarray of numbers in shared memory, with plain subscripts.
// Returns the accessor's `base` argument, or null for anything else, valid or not.
[[gnu::always_inline]] inline void* base_of_numbers(const Operand& operand,
                                                    const Selector& selector, FullDescriptor& room,
                                                    AddressRange& coarray) {
  const auto* token = static_cast<const Token*>(operand.token);
  const auto index = static_cast<std::size_t>(selector.image) - 1;
  if (selector.stat != nullptr || selector.team != nullptr || selector.team_number != nullptr ||
      index >= cafetto_direct_access.image_count || running_origin != nullptr ||
      !is_allocated(token) || token->type < TypeCode::integer || token->type > TypeCode::complex ||
      operand.extra_bytes >= least_bytes_that_call_back ||
      cafetto_direct_access.coarray_bases[index] == nullptr) {
    return nullptr;
  }
  char* base = cafetto_direct_access.coarray_bases[index] + token->offset;
  coarray = {address_of(base), token->size};
  if (operand.descriptor == nullptr) return base;
  if (address_of(operand.descriptor->data) != token->own_address) return nullptr;
  room.copy_from(*operand.descriptor);
  room.head.data = base;
  return &room;
}

[[gnu::always_inline]] inline bool get_number(const Operand& operand, const Selector& selector,
                                              void* result, std::size_t size) {
  FullDescriptor room;
  AddressRange coarray;
  void* base = base_of_numbers(operand, selector, room, coarray);
  if (base == nullptr) return false;
  std::byte* address = nullptr;
  std::int32_t must_free = 0;
  reinterpret_cast<Getter>(accessor_at(operand.accessor))(
      operand.extra, &caller_image, &address, &must_free, base, nullptr, 0, nullptr, nullptr);
  if (must_free != 0) std::free(address);
  if (must_free != 0 || !coarray.contains(address) || !coarray.contains(address + size - 1))
    return false;
  move_bytes(result, address, size);
  return true;
}

[[gnu::always_inline]] inline bool put_number(const Operand& operand, const Selector& selector,
                                              const void* value) {
  FullDescriptor room;
  AddressRange coarray;
  void* base = base_of_numbers(operand, selector, room, coarray);
  if (base == nullptr) return false;
  reinterpret_cast<Putter>(accessor_at(operand.accessor))(operand.extra, &caller_image, base, value,
                                                          nullptr, 0, nullptr, nullptr);
  return true;
}

[[gnu::noinline]] void get(Operand operand, Selector selector, std::size_t size, void** result,
                           std::size_t* length, Descriptor* array) {
  int* stat = selector.stat;
  statement("get", Status(stat), [&] {
    Access access = access_to(operand, selector);
    if (array == nullptr) return get_scalar(access, *result, size, length);
    get_array(access, *array, length);
    *result = array->data;
  });
  // After an error the compiler's code still copies from the result, so that must be empty.
  if (stat != nullptr && *stat != 0 && array != nullptr && array->data == nullptr) {
    std::fill_n(array->bounds(), array->ndims, Bounds{1, 1, 0});
  }
}

[[gnu::noinline]] void put(Operand operand, Selector selector, std::size_t size, const void* value,
                           const std::size_t* length, const Descriptor* array,
                           const void* call_site) {
  statement("put", Status(selector.stat), [&] {
    Access access = access_to(operand, selector);
    if (array == nullptr) return put_scalar(access, value, size, length, call_site);
    put_array(access, *array, length, call_site);
  });
}

}  // namespace

CAFETTO_EXPORT void _gfortran_caf_get_from_remote(
    const void* token, const Descriptor* descriptor, const std::size_t* length, int image,
    std::size_t size, void** result, std::size_t* result_length, Descriptor* result_descriptor,
    bool /*may_reallocate*/, int accessor, const void* extra, std::size_t extra_bytes, int* stat,
    const void* team, const int* team_number) {
  const Operand operand{token, descriptor, length, accessor, extra, extra_bytes};
  const Selector selector{image, stat, team, team_number};
  if (result_descriptor == nullptr && get_number(operand, selector, *result, size)) return;
  get(operand, selector, size, result, result_length, result_descriptor);
}

CAFETTO_EXPORT void _gfortran_caf_send_to_remote(
    const void* token, const Descriptor* descriptor, const std::size_t* length, int image,
    std::size_t size, const void* value, const std::size_t* value_length,
    const Descriptor* value_descriptor, int accessor, const void* extra, std::size_t extra_bytes,
    int* stat, const void* team, const int* team_number) {
  const Operand operand{token, descriptor, length, accessor, extra, extra_bytes};
  const Selector selector{image, stat, team, team_number};
  if (value_descriptor == nullptr && put_number(operand, selector, value)) return;
  put(operand, selector, size, value, value_length, value_descriptor, __builtin_return_address(0));
}

CAFETTO_EXPORT void _gfortran_caf_transfer_between_remotes(
    const void* to_token, const Descriptor* to_descriptor, const std::size_t* to_length,
    int to_image, int to_accessor, const void* to_extra, std::size_t to_extra_bytes,
    const void* from_token, const Descriptor* from_descriptor, const std::size_t* from_length,
    int from_image, int from_accessor, const void* from_extra, std::size_t from_extra_bytes,
    std::size_t size, bool is_scalar, int* to_stat,
#if CAFETTO_GFORTRAN >= 16
    int* from_stat, const void* to_team, const int* to_number, const void* from_team,
    const int* from_number) {
#else
    const void* to_team, const int* to_number, int* from_stat) {
  const void* from_team = nullptr;
  const int* from_number = nullptr;
#endif
  const void* call_site = __builtin_return_address(0);
  if (to_stat != nullptr) *to_stat = 0;
  if (from_stat != nullptr) *from_stat = 0;
  const Selector from_selector{from_image, from_stat, from_team, from_number};
  statement("copy between images", Status(from_stat),
            [&] { static_cast<void>(from_selector.rank()); });
  if (from_stat != nullptr && *from_stat != 0) return;
  statement("copy between images", Status(to_stat), [&] {
    copy({to_token, to_descriptor, to_length, to_accessor, to_extra, to_extra_bytes},
         {to_image, to_stat, to_team, to_number},
         {from_token, from_descriptor, from_length, from_accessor, from_extra, from_extra_bytes},
         from_selector, size, is_scalar, call_site);
  });
}

CAFETTO_EXPORT std::int32_t _gfortran_caf_is_present_on_remote(const Token* token, int image,
                                                               int accessor, const void* extra,
                                                               std::size_t extra_bytes) {
  if (!is_allocated(token)) return 0;  // 16 asks about the coarray itself too
  bool present = false;
  statement("ALLOCATED", [&] {
    Access access = access_to({token, nullptr, nullptr, accessor, extra, extra_bytes},
                              {image, nullptr, nullptr, nullptr});
    if (!token->bounds.empty()) {  // the accessor expects a descriptor, but gfortran passes none
      const auto size = static_cast<std::ptrdiff_t>(token->element_bytes);
      access.is_described = true;
      access.descriptor.head = {access.base,
                                0,
                                token->element_bytes,
                                0,
                                static_cast<std::int8_t>(token->bounds.size()),
                                token->type,
                                0,
                                size};
      std::ranges::copy(token->bounds, access.descriptor.bounds.begin());
      for (const Bounds& bounds : token->bounds)
        access.descriptor.head.offset -= bounds.lower * bounds.stride;
    }
    present = is_present(access, CAFETTO_GFORTRAN >= 16);
  });
  return present ? 1 : 0;
}

}  // namespace cafetto::gfortran
