// Entry points for teams and for inquiries about images. gfortran 16 changed most of them.
#include <algorithm>
#include <vector>

#include "frontend/gfortran/allocation.hpp"
#include "frontend/gfortran/descriptor.hpp"
#include "frontend/gfortran/token.hpp"

namespace cafetto::gfortran {
namespace {

std::vector<std::int64_t> images_with(int status, const cafetto_team* team) {
  std::vector<std::int64_t> images(static_cast<std::size_t>(cafetto_num_images(team, nullptr)));
  std::int64_t count = 0;
  cafetto_list_images(status, images.data(), &count, team);
  images.resize(static_cast<std::size_t>(count));
  return images;
}

// The result is a temporary, which gfortran indexes from 0 and frees.
void list_images(const char* name, int status, Descriptor& result, const void* team,
                 const int* kind) {
  const std::vector<std::int64_t> images = images_with(status, TeamArgument(team).get());
  const int bytes = kind == nullptr ? 4 : *kind;
  result.element_bytes = static_cast<std::size_t>(bytes);
  result.ndims = 1;
  result.type = TypeCode::integer;
  Section list(images.data(), element_type(TypeCode::integer, 8, 8));
  list.add(std::ssize(images), 8);
  prepare(name, [&] {
    const std::ptrdiff_t lower_bound = 0;
    describe_packed(result, allocate_for_program(images.size() * result.element_bytes), list,
                    &lower_bound);
    assign(section_of(result, bytes), list);
  });
}

void end_team(Status status) {
  cafetto_end_team(status.stat(), status.message());
  forget_deallocated_coarrays();
}

}  // namespace

CAFETTO_EXPORT int _gfortran_caf_image_status(int image, const void* team) {
  const TeamArgument given(CAFETTO_GFORTRAN < 16 ? nullptr : team);
  return static_cast<int>(cafetto_image_status(Widened(&image).get(), given.get()));
}

CAFETTO_EXPORT void _gfortran_caf_failed_images(Descriptor* result, const void* team,
                                                const int* kind) {
  list_images("FAILED_IMAGES", CAFETTO_STAT_FAILED_IMAGE, *result, team, kind);
}

CAFETTO_EXPORT void _gfortran_caf_stopped_images(Descriptor* result, const void* team,
                                                 const int* kind) {
  list_images("STOPPED_IMAGES", CAFETTO_STAT_STOPPED_IMAGE, *result, team, kind);
}

CAFETTO_EXPORT int _gfortran_caf_team_number(const void* team) {
  return static_cast<int>(cafetto_team_number(TeamArgument(team).get()));
}

// For the module opencoarrays.
CAFETTO_EXPORT int _gfortran_caf_get_communicator(const void* team) {
  return cafetto_team_communicator(TeamArgument(team).get());
}

#if CAFETTO_GFORTRAN >= 16

CAFETTO_EXPORT int _gfortran_caf_this_image(const void* team) {
  return static_cast<int>(cafetto_this_image(TeamArgument(team).get()));
}

CAFETTO_EXPORT int _gfortran_caf_num_images(const void* team, const int* number) {
  return static_cast<int>(cafetto_num_images(TeamArgument(team).get(), Widened(number).get()));
}

CAFETTO_EXPORT void* _gfortran_caf_get_team(const int* level) {
  constexpr std::array levels{CAFETTO_INITIAL_TEAM, CAFETTO_PARENT_TEAM, CAFETTO_CURRENT_TEAM};
  const int index = level == nullptr ? 2 : *level;
  prepare("GET_TEAM", [&] {
    if (index < 0 || index > 2) fault("there is no level ", index);
  });
  return pointer_to(cafetto_get_team(levels[static_cast<std::size_t>(index)]));
}

CAFETTO_EXPORT void _gfortran_caf_form_team(int number, cafetto_team* team, const int* new_index,
                                            int* stat, char* message, std::size_t length) {
  Status status(stat, message, length);
  cafetto_form_team(number, team, Widened(new_index).get(), status.stat(), status.message());
}

CAFETTO_EXPORT void _gfortran_caf_change_team(cafetto_team team, int* stat, char* message,
                                              std::size_t length) {
  Status status(stat, message, length);
  cafetto_change_team(&team, status.stat(), status.message());
}

CAFETTO_EXPORT void _gfortran_caf_end_team(int* stat, char* message, std::size_t length) {
  end_team(Status(stat, message, length));
}

CAFETTO_EXPORT void _gfortran_caf_sync_team(cafetto_team team, int* stat, char* message,
                                            std::size_t length) {
  Status status(stat, message, length);
  cafetto_sync_team(&team, status.stat(), status.message());
}

#else

namespace {

// The current team's, from the initial team on.
std::vector<cafetto_team>& ancestors() {
  static auto* const instance = new std::vector<cafetto_team>;
  return *instance;
}

// Null for the current team.
const cafetto_team* ancestor(int distance) {
  if (distance <= 0 || ancestors().empty()) return nullptr;
  return &*(ancestors().end() - std::min<std::ptrdiff_t>(distance, std::ssize(ancestors())));
}

}  // namespace

CAFETTO_EXPORT int _gfortran_caf_this_image(int distance) {
  return static_cast<int>(cafetto_this_image(ancestor(distance)));
}

// `failed` is an extension: 1 counts the failed images, 0 the others, -1 all.
CAFETTO_EXPORT int _gfortran_caf_num_images(int distance, int failed) {
  const auto size = static_cast<int>(cafetto_num_images(ancestor(distance), nullptr));
  if (failed < 0) return size;
  const auto count =
      static_cast<int>(images_with(CAFETTO_STAT_FAILED_IMAGE, ancestor(distance)).size());
  return failed != 0 ? count : size - count;
}

CAFETTO_EXPORT void _gfortran_caf_form_team(int number, cafetto_team* team, int /*new_index*/) {
  cafetto_form_team(number, team, nullptr, nullptr, nullptr);
}

CAFETTO_EXPORT void _gfortran_caf_change_team(const cafetto_team* team, int /*unused*/) {
  ancestors().push_back(pointer_to(cafetto_get_team(CAFETTO_CURRENT_TEAM)));
  cafetto_change_team(team, nullptr, nullptr);
}

CAFETTO_EXPORT void _gfortran_caf_end_team(void* /*unused*/) {
  end_team(Status(nullptr));
  CAFETTO_ASSERT(!ancestors().empty());  // or else the job has ended
  ancestors().pop_back();
}

CAFETTO_EXPORT void _gfortran_caf_sync_team(const cafetto_team* team, int /*unused*/) {
  cafetto_sync_team(team, nullptr, nullptr);
}

#endif

}  // namespace cafetto::gfortran
