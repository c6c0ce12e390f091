// Entry points for the collective subroutines. gfortran passes a fixed-length ERRMSG to them by
// value, so it is never written, and the arguments after it may be shifted.
#include "core/collectives.hpp"

#include <cstring>

#include "frontend/gfortran/descriptor.hpp"
#include "frontend/gfortran/user_reduction.hpp"
#include "frontend/gfortran/wide_reals.hpp"
#include "frontend/statement.hpp"

namespace cafetto::gfortran {
namespace {

using core::Reduction;

// The three argument positions in which a string's length may have arrived.
struct LengthHints {
  std::uintptr_t message = 0;
  int length = 0;
  std::size_t message_length = 0;
};

int character_kind(std::size_t bytes, const LengthHints& hints) {
  for (const std::size_t length :
       {hints.message, static_cast<std::size_t>(hints.length), hints.message_length & UINT32_MAX}) {
    if (length == bytes) return 1;
    if (length * 4 == bytes) return 4;
  }
  return 1;
}

// 0 for wide reals whose kind is open.
int kind_of(const Descriptor& array, const LengthHints& hints) {
  if (array.type == TypeCode::character) return character_kind(array.element_bytes, hints);
  const bool is_complex = array.type == TypeCode::complex;
  const auto bytes = static_cast<int>(is_complex ? array.element_bytes / 2 : array.element_bytes);
  return bytes == 16 && (is_complex || array.type == TypeCode::real) ? fixed_wide_kind() : bytes;
}

// The context is the same reduction for kind 10 and for kind 16.
void combine_wide_reals(const Reduction& self, std::byte* result, const std::byte* left,
                        const std::byte* right, std::size_t count) {
  const auto* by_kind = static_cast<const Reduction*>(self.context);
  const std::size_t size = self.type.bytes;
  for (std::size_t at = 0; at < count * size; at += size) {
    const bool is_x87 = guess_wide_kind(left + at, right + at, size / 16) == 10;
    by_kind[is_x87 ? 0 : 1](result + at, left + at, right + at, 1);
    // Clean padding keeps the result recognizable.
    for (std::size_t part = 0; is_x87 && part < size; part += 16) {
      std::memset(result + at + part + 10, 0, 6);
    }
  }
}

template <class MakeReduction>
void reduce(const Descriptor& array, const LengthHints& hints, int result_image,
            MakeReduction make_reduction) {
  const core::Section data = section_of(array, kind_of(array, hints));
  const core::ElementType& type = data.type;
  if (type.kind != 0 || type.category == core::Category::opaque) {
    return core::reduce(core::current_team(), data, make_reduction(type), result_image);
  }
  const std::array by_kind{make_reduction({type.category, 10, type.bytes}),
                           make_reduction({type.category, 16, type.bytes})};
  core::reduce(core::current_team(), data, {combine_wide_reals, type, by_kind.data()},
               result_image);
}

void reduce_built_in(const char* name, core::BuiltIn operation, const Descriptor& array,
                     const LengthHints& hints, int result_image, int* stat) {
  statement(name, {stat}, [&] {
    if (array.type == TypeCode::derived) {
      core::fault(
          "gfortran passes the whole array for a component such as y(:)%i; copy the "
          "component to an array of its own first");
    }
    reduce(array, hints, result_image, [&](const core::ElementType& type) {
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
