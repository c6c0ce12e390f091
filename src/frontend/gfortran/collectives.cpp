// Entry points for the collective subroutines. gfortran passes a fixed-length ERRMSG to them by
// value, so it is never written, and the arguments after it may be shifted.
#include "core/coordination/collectives.hpp"

#include <algorithm>
#include <array>
#include <cfloat>

#include "api/statement.hpp"
#include "frontend/gfortran/descriptor.hpp"
#include "frontend/gfortran/refusal.hpp"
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

template <class MakeReduction>
void reduce(const Descriptor& array, const LengthPlaces& places, int result_image,
            MakeReduction make_reduction) {
  const core::Section data = section_of(array, kind_of(array, places));
  core::reduce(core::current_team(), data, make_reduction(data.type), result_image);
}

void reduce_built_in(const char* name, core::BuiltIn operation, const Descriptor& array,
                     const LengthPlaces& places, int result_image, int* stat) {
  statement(name, {stat}, [&] {
    if (array.type == TypeCode::derived) {
      refuse("gfortran passes the whole array for a component such as y(:)%i");
    }
    reduce(array, places, result_image, [&](const core::ElementType& type) {
      return core::built_in_reduction(operation, type);
    });
  });
}

}  // namespace

CAFETTO_EXPORT void _gfortran_caf_co_sum(const Descriptor* array, int result_image, int* stat) {
  reduce_built_in("CO_SUM", core::BuiltIn::sum, *array, {}, result_image, stat);
}

CAFETTO_EXPORT void _gfortran_caf_co_min(const Descriptor* array, int result_image, int* stat,
                                         std::uintptr_t message, int length,
                                         std::size_t message_length) {
  reduce_built_in("CO_MIN", core::BuiltIn::minimum, *array, {message, length, message_length},
                  result_image, stat);
}

CAFETTO_EXPORT void _gfortran_caf_co_max(const Descriptor* array, int result_image, int* stat,
                                         std::uintptr_t message, int length,
                                         std::size_t message_length) {
  reduce_built_in("CO_MAX", core::BuiltIn::maximum, *array, {message, length, message_length},
                  result_image, stat);
}

CAFETTO_EXPORT void _gfortran_caf_co_reduce(const Descriptor* array, void (*function)(),
                                            unsigned flags, int result_image, int* stat,
                                            std::uintptr_t message, int length) {
  constexpr unsigned arguments_by_value = 4;
  const UserOperation operation{function, (flags & arguments_by_value) != 0};
  statement("CO_REDUCE", {stat}, [&] {
    if (core::observer != nullptr)
      core::observer->describe("with the operation", reinterpret_cast<const void*>(function));
    reduce(*array, {message, length}, result_image,
           [&](const core::ElementType& type) { return user_reduction(operation, type); });
  });
}

CAFETTO_EXPORT void _gfortran_caf_co_broadcast(const Descriptor* array, int source_image,
                                               int* stat) {
  statement("CO_BROADCAST", {stat}, [&] {
    // An unallocated component arrives with no data and with whatever bounds it last had.
    const core::Section data =
        array->data != nullptr ? section_of(*array, 0) : core::Section(nullptr, {});
    core::broadcast(core::current_team(), data, source_image);
  });
}

}  // namespace cafetto::gfortran
