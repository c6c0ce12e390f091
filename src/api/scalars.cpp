// Gets and puts of scalars that lie in the coarray itself, in one call each.
#include <array>
#include <optional>
#include <utility>

#include "api/place.hpp"
#include "core/data/copy.hpp"
#include "core/data/transfer.hpp"

namespace cafetto::api {
namespace {

enum class Data : bool { steady, changing };  // the second is VOLATILE or ASYNCHRONOUS

template <Purpose purpose, Data data = Data::steady>
[[gnu::noinline]] void transfer_slowly(const void* to, const void* from, std::size_t bytes,
                                       Int image, const void* coarray, Int coarray_bytes) {
  constexpr bool gets = purpose == Purpose::get;
  statement(gets ? "get" : "put", {}, [&] {
    const core::ElementType type{.bytes = bytes};
    Place place(const_cast<void*>(gets ? from : to), type);
    select(place, purpose, {image, address_of(coarray), coarray_bytes});
    const core::Section local(const_cast<void*>(gets ? to : from), type);
    if constexpr (gets && data == Data::steady) {
      place.get_steady_element(local.base);
    } else if constexpr (gets) {
      core::get(local, place.rank, place.resolved());
    } else {
      core::put(place.rank, place.resolved(), local);
    }
  });
}

template <Purpose purpose, Data data = Data::steady>
[[gnu::always_inline]] inline void transfer_scalar(void* to, const void* from, std::size_t bytes,
                                                   Int image, const void* coarray,
                                                   Int coarray_bytes) {
  constexpr bool gets = purpose == Purpose::get;
  const auto otherwise = [=] {
    transfer_slowly<purpose, data>(to, from, bytes, image, coarray, coarray_bytes);
  };
  const auto use = [=](std::size_t /*index*/, std::uintptr_t start, std::size_t size,
                       std::uintptr_t shift) {
    const AddressRange element{address_of(gets ? from : to), bytes};
    if (!AddressRange{start, size}.covers(element)) [[unlikely]]
      return otherwise();
    void* remote = pointer_to(element.start + shift);
    core::move_bytes(gets ? to : remote, gets ? remote : from, bytes);
  };
  const void* anchor = coarray_bytes != unknown_size ? coarray : gets ? from : to;
  select_quickly(image, address_of(anchor), coarray_bytes, use, otherwise);
}

// The input item that is being read.
struct Input {
  void* element;
  const void* value;
  std::size_t bytes;
  Int image;
  const void* coarray;
  Int coarray_bytes;
};
thread_local std::optional<Input> input;

}  // namespace

CAFETTO_EXPORT void cafetto_get_scalar(void* value, const void* element, std::size_t bytes,
                                       Int image, const void* coarray, Int coarray_bytes) {
  transfer_scalar<Purpose::get>(value, element, bytes, image, coarray, coarray_bytes);
}

CAFETTO_EXPORT void cafetto_get_volatile(void* value, const void* element, std::size_t bytes,
                                         Int image, const void* coarray, Int coarray_bytes) {
  transfer_scalar<Purpose::get, Data::changing>(value, element, bytes, image, coarray,
                                                coarray_bytes);
}

CAFETTO_EXPORT void cafetto_put_scalar(void* element, const void* value, std::size_t bytes,
                                       Int image, const void* coarray, Int coarray_bytes) {
  transfer_scalar<Purpose::put>(element, value, bytes, image, coarray, coarray_bytes);
}

CAFETTO_EXPORT void cafetto_end_input() {
  if (const std::optional<Input> item = std::exchange(input, {})) {
    transfer_slowly<Purpose::put>(item->element, item->value, item->bytes, item->image,
                                  item->coarray, item->coarray_bytes);
  }
}

// The get is for a null value, which leaves an item as it was.
CAFETTO_EXPORT int cafetto_next_input(void* value, void* element, std::size_t bytes, Int image,
                                      const void* coarray, Int coarray_bytes) {
  cafetto_end_input();
  transfer_slowly<Purpose::get, Data::changing>(value, element, bytes, image, coarray,
                                                coarray_bytes);
  input = {element, value, bytes, image, coarray, coarray_bytes};
  return 1;
}

struct SmallValue {
  std::array<Int, 4> words;
};

// The words beyond `bytes` stay unset.
CAFETTO_EXPORT SmallValue cafetto_value(const void* element, std::size_t bytes, Int image,
                                        const void* coarray, Int coarray_bytes) {
  SmallValue value;
  transfer_scalar<Purpose::get>(&value, element, bytes, image, coarray, coarray_bytes);
  return value;
}

CAFETTO_EXPORT SmallValue cafetto_volatile_value(const void* element, std::size_t bytes, Int image,
                                                 const void* coarray, Int coarray_bytes) {
  SmallValue value;
  cafetto_get_volatile(&value, element, bytes, image, coarray, coarray_bytes);
  return value;
}

}  // namespace cafetto::api
