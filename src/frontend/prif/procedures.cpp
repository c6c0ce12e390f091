// The procedures of the Parallel Runtime Interface for Fortran that Flang 22 calls. Their arguments
// are pointers, null when absent.
#include <vector>

#include "frontend/adapter/section.hpp"

namespace cafetto {

int frontend::compiler_stat(int stat) {
  switch (stat) {
    case CAFETTO_STAT_FAILED_IMAGE: return 101;
    case CAFETTO_STAT_LOCKED: return 102;
    case CAFETTO_STAT_LOCKED_OTHER_IMAGE: return 103;
    case CAFETTO_STAT_STOPPED_IMAGE: return 104;
    case CAFETTO_STAT_UNLOCKED: return 105;
    case CAFETTO_STAT_UNLOCKED_FAILED_IMAGE: return 106;
    default: return 199;
  }
}

namespace prif {
namespace {

using namespace frontend;
using Array = const cafetto_array*;

[[gnu::constructor]] void attach() {
  cafetto_attach(reinterpret_cast<const void*>(attach), nullptr);
}

// Flang passes a copy of an allocatable ERRMSG's descriptor, so that one too can only be filled.
Status status_of(int* stat, Array message, Array allocatable) {
  const Array given = message != nullptr ? message : allocatable;
  if (given == nullptr) return Status(stat);
  return Status(stat, static_cast<char*>(given->data), given->element_bytes);
}

// A team variable is one word, which comes in a descriptor.
cafetto_team* variable_in(Array team) {
  return team == nullptr ? nullptr : static_cast<cafetto_team*>(team->data);
}

// By the type codes of Flang's ISO_Fortran_binding.h. Opaque if no collective can compute with it.
ElementType type_of(Array array) {
  const std::size_t bytes = array->element_bytes;
  const auto type = [&](std::uint8_t category, std::size_t kind) {
    return ElementType{category, static_cast<std::uint8_t>(kind), bytes};
  };
  const int code = static_cast<unsigned char>(array->compilers_codes[0]);
  if (code >= 1 && code <= 11) return type(CAFETTO_INTEGER, bytes);
  switch (code) {
    case 27:
    case 28:
    case 31: return type(CAFETTO_REAL, bytes);
    case 29:
    case 30: return type(CAFETTO_REAL, 10);
    case 34:
    case 35:
    case 38: return type(CAFETTO_COMPLEX, bytes / 2);
    case 36:
    case 37: return type(CAFETTO_COMPLEX, 10);
    case 40: return type(CAFETTO_CHARACTER, 1);
    case 43: return type(CAFETTO_CHARACTER, 2);
    case 44: return type(CAFETTO_CHARACTER, 4);
    default: return untyped(bytes);
  }
}

Array sized(const char* operation, Array array) {
  prepare(operation, [&] {
    if (array->ndims != 0 && array->dims[array->ndims - 1].extent == -1)
      fault("the size of an assumed-size array is not known");
  });
  return array;
}

void reduce(const char* name, int operation, Array array, const int* image, Status status) {
  const ElementType type = type_of(array);
  cafetto_reduce(sized(name, array), operation, type.category, type.kind, Widened(image).get(),
                 status.stat(), status.message());
}

std::vector<std::int64_t> image_set(Array images) {
  Section given(images->data, type_of(images));
  if (images->ndims != 0) given.add(images->dims[0].extent, images->dims[0].stride);
  std::vector<std::int64_t> set(given.count());
  Section wide(set.data(), {CAFETTO_INTEGER, 8, 8});
  wide.add(std::ssize(set), 8);
  prepare("SYNC IMAGES", [&] { assign(wide, given); });
  return set;
}

}  // namespace

CAFETTO_EXPORT void _QMprifPprif_init(int* stat) {
  statement("start-up", Status(stat), synchronize_survivors);
}

CAFETTO_EXPORT void _QMprifPprif_this_image_no_coarray(Array team, int* image) {
  *image = static_cast<int>(cafetto_this_image(variable_in(team)));
}

CAFETTO_EXPORT void _QMprifPprif_num_images_with_team_number(const std::int64_t* number,
                                                             int* count) {
  *count = static_cast<int>(cafetto_num_images(nullptr, number));
}

CAFETTO_EXPORT void _QMprifPprif_num_images(int* count) {
  *count = static_cast<int>(cafetto_num_images(nullptr, nullptr));
}

CAFETTO_EXPORT void _QMprifPprif_sync_all(int* stat, Array message, Array allocatable) {
  Status status = status_of(stat, message, allocatable);
  cafetto_sync_all(status.stat(), status.message());
}

CAFETTO_EXPORT void _QMprifPprif_sync_images(Array images, int* stat, Array message,
                                             Array allocatable) {
  Status status = status_of(stat, message, allocatable);
  if (images == nullptr) return cafetto_sync_images(nullptr, -1, status.stat(), status.message());
  const std::vector<std::int64_t> set = image_set(images);
  cafetto_sync_images(set.data(), std::ssize(set), status.stat(), status.message());
}

CAFETTO_EXPORT void _QMprifPprif_sync_memory(int* stat, Array message, Array allocatable) {
  Status status = status_of(stat, message, allocatable);
  cafetto_sync_memory(status.stat(), status.message());
}

CAFETTO_EXPORT void _QMprifPprif_sync_team(Array team, int* stat, Array message,
                                           Array allocatable) {
  Status status = status_of(stat, message, allocatable);
  cafetto_sync_team(variable_in(team), status.stat(), status.message());
}

CAFETTO_EXPORT void _QMprifPprif_co_sum(Array array, const int* image, int* stat, Array message,
                                        Array allocatable) {
  reduce("CO_SUM", CAFETTO_SUM, array, image, status_of(stat, message, allocatable));
}

CAFETTO_EXPORT void _QMprifPprif_co_min(Array array, const int* image, int* stat, Array message,
                                        Array allocatable) {
  reduce("CO_MIN", CAFETTO_MIN, array, image, status_of(stat, message, allocatable));
}

CAFETTO_EXPORT void _QMprifPprif_co_max(Array array, const int* image, int* stat, Array message,
                                        Array allocatable) {
  reduce("CO_MAX", CAFETTO_MAX, array, image, status_of(stat, message, allocatable));
}

CAFETTO_EXPORT void _QMprifPprif_co_min_character(Array array, const int* image, int* stat,
                                                  Array message, Array allocatable) {
  _QMprifPprif_co_min(array, image, stat, message, allocatable);
}

CAFETTO_EXPORT void _QMprifPprif_co_max_character(Array array, const int* image, int* stat,
                                                  Array message, Array allocatable) {
  _QMprifPprif_co_max(array, image, stat, message, allocatable);
}

CAFETTO_EXPORT void _QMprifPprif_co_broadcast(Array array, const int* image, int* stat,
                                              Array message, Array allocatable) {
  Status status = status_of(stat, message, allocatable);
  cafetto_broadcast(sized("CO_BROADCAST", array), *image, status.stat(), status.message());
}

CAFETTO_EXPORT void _QMprifPprif_form_team(const std::int64_t* number, Array team,
                                           const int* new_index, int* stat, Array message,
                                           Array allocatable) {
  Status status = status_of(stat, message, allocatable);
  cafetto_form_team(*number, variable_in(team), Widened(new_index).get(), status.stat(),
                    status.message());
}

CAFETTO_EXPORT void _QMprifPprif_change_team(Array team, int* stat, Array message,
                                             Array allocatable) {
  Status status = status_of(stat, message, allocatable);
  cafetto_change_team(variable_in(team), status.stat(), status.message());
}

CAFETTO_EXPORT void _QMprifPprif_end_team(int* stat, Array message, Array allocatable) {
  Status status = status_of(stat, message, allocatable);
  cafetto_end_team(status.stat(), status.message());
}

CAFETTO_EXPORT void _QMprifPprif_get_team(const int* level, Array team) {
  constexpr int current = -1;
  constexpr int initial = -2;
  constexpr int parent = -3;
  const int wanted = level == nullptr ? current : *level;
  *variable_in(team) = pointer_to(cafetto_get_team(wanted == current   ? CAFETTO_CURRENT_TEAM
                                                   : wanted == initial ? CAFETTO_INITIAL_TEAM
                                                   : wanted == parent  ? CAFETTO_PARENT_TEAM
                                                                       : wanted));
}

CAFETTO_EXPORT void _QMprifPprif_team_number(Array team, std::int64_t* number) {
  *number = cafetto_team_number(variable_in(team));
}

}  // namespace prif
}  // namespace cafetto
