// Checks a strip's part of a list of images or subscripts; see cafetto_api.f90.
#include <limits>

#include "api/entry.hpp"

namespace cafetto::api {
namespace {

// Without an early exit, and with a constant step, it vectorizes.
template <class Integer>
bool lie_within(const Integer* first, std::ptrdiff_t distance, Int count, Int low, Int high) {
  using Unsigned = std::make_unsigned_t<Integer>;
  low = std::max<Int>(low, std::numeric_limits<Integer>::min());
  high = std::min<Int>(high, std::numeric_limits<Integer>::max());
  if (low > high) return false;
  const auto offset = [low](Int value) {
    return static_cast<Unsigned>(static_cast<Unsigned>(value) - static_cast<Unsigned>(low));
  };
  const auto all_with = [&](auto step) {
    Unsigned outside = 0;
    for (Int i = 0; i < count; ++i)
      outside |= offset(first[i * step]) > offset(high) ? ~Unsigned{} : 0;
    return outside == 0;
  };
  constexpr std::ptrdiff_t bytes = sizeof(Integer);
  if (distance == (count - 1) * bytes) return all_with(std::integral_constant<Int, 1>{});
  return distance % ((count - 1) * bytes) == 0 && all_with(distance / ((count - 1) * bytes));
}

}  // namespace

// To say no is always safe.
CAFETTO_EXPORT bool cafetto_lie_within(std::uintptr_t first, std::uintptr_t last, Int count,
                                       Int bytes, Int low, Int high) {
  const auto as = [&]<class Integer>(Integer) {
    return first % sizeof(Integer) == 0 &&
           lie_within(reinterpret_cast<const Integer*>(pointer_to(first)),
                      static_cast<std::ptrdiff_t>(last - first), count, low, high);
  };
  switch (bytes) {
    case 1: return as(std::int8_t{});
    case 2: return as(std::int16_t{});
    case 4: return as(std::int32_t{});
    case 8: return as(std::int64_t{});
    default: return false;
  }
}

}  // namespace cafetto::api
