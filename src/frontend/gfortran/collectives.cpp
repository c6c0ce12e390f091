// Entry points for the collective subroutines. gfortran passes a fixed-length ERRMSG to them by
// value, so it is never written, and the arguments after it may be shifted.

#include <algorithm>
#include <array>
#include <cfloat>

#include "frontend/gfortran/adapter.hpp"
#include "frontend/gfortran/descriptor.hpp"
#include "frontend/gfortran/user_reduction.hpp"
#include "support/settings.hpp"

namespace cafetto::gfortran {
namespace {

// The three argument positions in which a string's length may have arrived.
struct LengthPlaces {
  std::uintptr_t message = 0;
  int length = 0;
  std::size_t message_length = 0;
};

// One of the places holds the length, so a kind that fits none of them is ruled out.
int character_kind(std::size_t bytes, const LengthPlaces& places) {
  if (bytes == 0 || bytes % 4 != 0) return 1;
  const std::array<std::size_t, 3> lengths{places.message, static_cast<std::size_t>(places.length),
                                           places.message_length & UINT32_MAX};
  const bool fits_narrow = std::ranges::count(lengths, bytes) != 0;
  const bool fits_wide = std::ranges::count(lengths, bytes / 4) != 0;
  if (fits_narrow == fits_wide) refuse("beside ERRMSG=, gfortran loses the kind of the string");
  return fits_narrow ? 1 : 4;
}

int wide_real_kind() {
  if (LDBL_MANT_DIG != 64) return 16;  // the processor has no kind 10
  static const std::string setting = text_setting(Setting::real16);
  if (setting.empty()) {
    refuse("gfortran describes real kinds 10 and 16 alike, and CAFETTO_REAL16 names neither");
  }
  return setting == "10" ? 10 : 16;
}

int kind_of(const Descriptor& array, const LengthPlaces& places) {
  if (array.type == TypeCode::character) return character_kind(array.element_bytes, places);
  const bool is_complex = array.type == TypeCode::complex;
  const auto bytes = static_cast<int>(is_complex ? array.element_bytes / 2 : array.element_bytes);
  return bytes == 16 && (is_complex || array.type == TypeCode::real) ? wide_real_kind() : bytes;
}

void describe(cafetto_array& result, const Descriptor& array, Unset how) {
  result.data = array.data;
  result.element_bytes = array.element_bytes;
  result.ndims = array.ndims;
  if (array.ndims == 0) return;
  const std::ptrdiff_t spacing = element_spacing(array, array.element_bytes, how);
  for (int d = 0; d < array.ndims; ++d)
    result.dims[d] = {0, array.bounds()[d].extent(), array.bounds()[d].stride * spacing};
}

void reduce_built_in(const char* name, int operation, const Descriptor& array,
                     const LengthPlaces& places, std::int64_t result_image, int* stat) {
  cafetto_array values;
  ElementType type{};
  prepare(name, [&] {
    if (array.type == TypeCode::derived) {
      refuse("gfortran passes the whole array for a component such as y(:)%i");
    }
    type = element_type(array.type, kind_of(array, places), array.element_bytes);
    describe(values, array, Unset::by_intrinsic);
  });
  cafetto_reduce(&values, operation, type.category, type.kind,
                 result_image == 0 ? nullptr : &result_image, Status(stat).stat(), nullptr);
}

}  // namespace

CAFETTO_EXPORT void _gfortran_caf_co_sum(const Descriptor* array, int result_image, int* stat) {
  reduce_built_in("CO_SUM", CAFETTO_SUM, *array, {}, result_image, stat);
}

CAFETTO_EXPORT void _gfortran_caf_co_min(const Descriptor* array, int result_image, int* stat,
                                         std::uintptr_t message, int length,
                                         std::size_t message_length) {
  reduce_built_in("CO_MIN", CAFETTO_MIN, *array, {message, length, message_length}, result_image,
                  stat);
}

CAFETTO_EXPORT void _gfortran_caf_co_max(const Descriptor* array, int result_image, int* stat,
                                         std::uintptr_t message, int length,
                                         std::size_t message_length) {
  reduce_built_in("CO_MAX", CAFETTO_MAX, *array, {message, length, message_length}, result_image,
                  stat);
}

CAFETTO_EXPORT void _gfortran_caf_co_reduce(const Descriptor* array, void (*function)(),
                                            unsigned flags, int result_image, int* stat,
                                            std::uintptr_t message, int length) {
  constexpr unsigned arguments_by_value = 4;
  statement("CO_REDUCE", Status(stat), [&] {
    cafetto_describe("with the operation", reinterpret_cast<const void*>(function));
    const Section values = section_of(*array, kind_of(*array, {message, length}));
    const UserOperation operation{function, (flags & arguments_by_value) != 0, values.type};
    check(cafetto_reduce_with(&values, combiner_for(operation), &operation, result_image));
  });
}

CAFETTO_EXPORT void _gfortran_caf_co_broadcast(const Descriptor* array, int source_image,
                                               int* stat) {
  // An unallocated component arrives with no data and with whatever bounds it last had.
  constexpr Descriptor nothing{};
  cafetto_array values;
  prepare("CO_BROADCAST", [&] {
    describe(values, array->data != nullptr ? *array : nothing, Unset::by_broadcast);
  });
  cafetto_broadcast(&values, source_image, Status(stat).stat(), nullptr);
}

}  // namespace cafetto::gfortran
