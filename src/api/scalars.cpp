// Gets and puts of scalars that lie in the coarray itself, in one call each.
#include <array>

#include "api/place.hpp"
#include "core/copy.hpp"
#include "core/transfer.hpp"

namespace cafetto::api {
namespace {

// Where loads and stores reach the element, or null.
[[gnu::always_inline]] inline void* find_scalar(const void* element, std::size_t bytes, Int image,
                                                const void* coarray, Int coarray_bytes) {
  int rank = 0;
  const core::Passage passage = select_quickly(image, address_of(coarray), coarray_bytes, rank);
  const AddressRange wanted{address_of(element), bytes};
  return passage.range.covers(wanted) ? pointer_to(wanted.start + passage.shift) : nullptr;
}

template <Purpose purpose>
[[gnu::noinline]] void transfer_scalar(const void* to, const void* from, std::size_t bytes,
                                       Int image, const void* coarray, Int coarray_bytes) {
  constexpr bool gets = purpose == Purpose::get;
  statement(gets ? "get" : "put", {}, [&] {
    const core::ElementType type{.bytes = bytes};
    Place place(const_cast<void*>(gets ? from : to), type);
    select(place, purpose, {image, address_of(coarray), coarray_bytes});
    const core::Section local(const_cast<void*>(gets ? to : from), type);
    if constexpr (gets) {
      core::get(local, place.rank, place.resolved());
    } else {
      core::put(place.rank, place.resolved(), local);
    }
  });
}

}  // namespace

CAFETTO_EXPORT void cafetto_get_scalar(void* value, const void* element, std::size_t bytes,
                                       Int image, const void* coarray, Int coarray_bytes) {
  const void* source = find_scalar(element, bytes, image, coarray, coarray_bytes);
  if (source != nullptr) [[likely]] {
    return core::move_bytes(value, source, bytes);
  }
  transfer_scalar<Purpose::get>(value, element, bytes, image, coarray, coarray_bytes);
}

CAFETTO_EXPORT void cafetto_put_scalar(void* element, const void* value, std::size_t bytes,
                                       Int image, const void* coarray, Int coarray_bytes) {
  void* target = find_scalar(element, bytes, image, coarray, coarray_bytes);
  if (target != nullptr) [[likely]] {
    return core::move_bytes(target, value, bytes);
  }
  transfer_scalar<Purpose::put>(element, value, bytes, image, coarray, coarray_bytes);
}

struct SmallValue {
  std::array<Int, 4> words;
};

CAFETTO_EXPORT SmallValue cafetto_value(const void* element, std::size_t bytes, Int image,
                                        const void* coarray, Int coarray_bytes) {
  SmallValue value{};
  if (const void* source = find_scalar(element, bytes, image, coarray, coarray_bytes)) [[likely]] {
    core::move_bytes(&value, source, bytes);
  } else {
    transfer_scalar<Purpose::get>(&value, element, bytes, image, coarray, coarray_bytes);
  }
  return value;
}

}  // namespace cafetto::api
