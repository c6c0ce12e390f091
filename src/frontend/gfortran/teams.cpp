// Entry points for teams and for inquiries about images. gfortran 16 changed most of them.
#include <algorithm>
#include <vector>

#include "api/statement.hpp"
#include "core/data/copy.hpp"
#include "frontend/gfortran/allocation.hpp"
#include "frontend/gfortran/descriptor.hpp"
#include "frontend/gfortran/token.hpp"
#include "node/shared_malloc.hpp"

namespace cafetto::gfortran {
namespace {

using core::ImageState;
using core::Team;

std::vector<int> images_in_state(const Team& team, ImageState state) {
  node::note_poll();
  std::vector<int> images;
  for (int image = 1; image <= team.size(); ++image) {
    const int rank = team.rank_of(image);
    const bool is_known = state == ImageState::failed;
    if ((is_known ? core::state_of(rank) : core::inquire_state(rank)) == state)
      images.push_back(image);
  }
  if (core::observer != nullptr && !images.empty()) core::observer->notice_departures();
  return images;
}

// The result is a temporary, which gfortran indexes from 0 and frees.
void list_images(Descriptor& result, const Team& team, ImageState state, const int* kind) {
  const std::vector<int> images = images_in_state(team, state);
  const int bytes = kind == nullptr ? 4 : *kind;
  result.element_bytes = static_cast<std::size_t>(bytes);
  result.ndims = 1;
  result.type = TypeCode::integer;
  const auto list =
      core::Section::packed(images.data(), element_type(TypeCode::integer, 4, 4), images.size());
  void* data = node::fortran_malloc(std::max<std::size_t>(images.size() * result.element_bytes, 1));
  if (data == nullptr) throw std::bad_alloc();
  const std::ptrdiff_t lower_bound = 0;
  describe_packed(result, data, list, &lower_bound);
  core::assign(section_of(result, bytes), list);
}

template <class Question>
auto inquiry(const char* name, Question question) {
  decltype(question()) answer{};
  statement(name, {}, [&] { answer = question(); });
  return answer;
}

}  // namespace

CAFETTO_EXPORT int _gfortran_caf_image_status(int image, const void* team) {
  return inquiry("IMAGE_STATUS", [&] {
    node::note_poll();
    const ImageState state =
        core::inquire_state(team_or_current(CAFETTO_GFORTRAN < 16 ? nullptr : team).rank_of(image));
    if (state == ImageState::running) return 0;
    if (core::observer != nullptr) core::observer->notice_departures();
    return stat_value(state == ImageState::stopped ? core::Condition::stopped_image
                                                   : core::Condition::failed_image);
  });
}

CAFETTO_EXPORT void _gfortran_caf_failed_images(Descriptor* result, const void* team,
                                                const int* kind) {
  statement("FAILED_IMAGES", {},
            [&] { list_images(*result, team_or_current(team), ImageState::failed, kind); });
}

CAFETTO_EXPORT void _gfortran_caf_stopped_images(Descriptor* result, const void* team,
                                                 const int* kind) {
  statement("STOPPED_IMAGES", {},
            [&] { list_images(*result, team_or_current(team), ImageState::stopped, kind); });
}

CAFETTO_EXPORT int _gfortran_caf_team_number(const void* team) {
  return inquiry("TEAM_NUMBER", [&] {
    return static_cast<int>(core::team_number(team == nullptr ? core::current_team().value
                                              : core::is_team_handle(team)
                                                  ? team
                                                  : *static_cast<void* const*>(team)));
  });
}

// For the opencoarrays module, whose optional argument is a team variable's address.
CAFETTO_EXPORT int _gfortran_caf_get_communicator(const void* team) {
  return inquiry("get_communicator", [&] { return core::communicator_of(team_or_current(team)); });
}

#if CAFETTO_GFORTRAN >= 16

CAFETTO_EXPORT int _gfortran_caf_this_image(const void* team) {
  return inquiry("THIS_IMAGE", [&] { return team_or_current(team).own_image; });
}

CAFETTO_EXPORT int _gfortran_caf_num_images(const void* team, const int* number) {
  return inquiry("NUM_IMAGES", [&] {
    return number == nullptr ? team_or_current(team).size()
                             : static_cast<int>(core::sibling_ranks(*number).size());
  });
}

CAFETTO_EXPORT void* _gfortran_caf_get_team(const int* level) {
  return inquiry("GET_TEAM", [&] {
    switch (level == nullptr ? 2 : *level) {
      case 0: return core::initial_team().value;
      case 1: return core::parent_team().value;
      case 2: return core::current_team().value;
      default: core::fault("there is no level ", *level);
    }
  });
}

CAFETTO_EXPORT void _gfortran_caf_form_team(int number, void** team, const int* new_index,
                                            int* stat, char* message, std::size_t length) {
  statement("FORM TEAM", {stat, message, length},
            [&] { core::form_team(number, new_index, *team); });
}

CAFETTO_EXPORT void _gfortran_caf_change_team(const void* team, int* stat, char* message,
                                              std::size_t length) {
  statement("CHANGE TEAM", {stat, message, length}, [&] { core::change_team(team); });
}

CAFETTO_EXPORT void _gfortran_caf_end_team(int* stat, char* message, std::size_t length) {
  statement("END TEAM", {stat, message, length}, [] { core::end_team(forget_coarray); });
}

CAFETTO_EXPORT void _gfortran_caf_sync_team(const void* team, int* stat, char* message,
                                            std::size_t length) {
  statement("SYNC TEAM", {stat, message, length},
            [&] { core::sync_team(core::team_from_handle(team)); });
}

#else

namespace {

const Team& ancestor(int distance) {
  core::ensure_started();
  const Team* team = &core::current_team();
  for (; distance > 0 && team->parent != nullptr; --distance) team = team->parent;
  return *team;
}

}  // namespace

CAFETTO_EXPORT int _gfortran_caf_this_image(int distance) { return ancestor(distance).own_image; }

// `failed` is an extension: 1 counts the failed images, 0 the others, -1 all.
CAFETTO_EXPORT int _gfortran_caf_num_images(int distance, int failed) {
  const Team& team = ancestor(distance);
  if (failed < 0) return team.size();
  const auto count = static_cast<int>(images_in_state(team, ImageState::failed).size());
  return failed != 0 ? count : team.size() - count;
}

CAFETTO_EXPORT void _gfortran_caf_form_team(int number, void** team, int /*new_index*/) {
  statement("FORM TEAM", {}, [&] { core::form_team(number, nullptr, *team); });
}

CAFETTO_EXPORT void _gfortran_caf_change_team(void* const* team, int /*unused*/) {
  statement("CHANGE TEAM", {}, [&] { core::change_team(*team); });
}

CAFETTO_EXPORT void _gfortran_caf_end_team(void* /*unused*/) {
  statement("END TEAM", {}, [] { core::end_team(forget_coarray); });
}

CAFETTO_EXPORT void _gfortran_caf_sync_team(void* const* team, int /*unused*/) {
  statement("SYNC TEAM", {}, [&] { core::sync_team(core::team_from_handle(*team)); });
}

#endif

}  // namespace cafetto::gfortran
