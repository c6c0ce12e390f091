// Entry points for teams and for inquiries about images.
#include <algorithm>
#include <vector>

#include "core/copy.hpp"
#include "core/team.hpp"
#include "frontend/gfortran/allocation.hpp"
#include "frontend/gfortran/descriptor.hpp"
#include "frontend/statement.hpp"
#include "node/shared_malloc.hpp"
#include "node/wait.hpp"

namespace cafetto::gfortran {
namespace {

using core::ImageState;
using core::Team;

Team& ancestor(int distance) {
  core::ensure_started();
  Team* team = &core::current_team();
  for (; distance > 0 && team->parent != nullptr; --distance) team = team->parent;
  return *team;
}

std::vector<int> images_in_state(const Team& team, ImageState state) {
  node::note_poll();
  std::vector<int> images;
  for (int image = 1; image <= team.size(); ++image) {
    const int rank = team.rank_of(image);
    const bool is_known = state == ImageState::failed;
    if ((is_known ? core::state_of(rank) : core::inquire_state(rank)) == state)
      images.push_back(image);
  }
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

int status_of(const Team& team, int image) {
  node::note_poll();
  switch (core::inquire_state(team.rank_of(image))) {
    case ImageState::stopped: return stat_value(core::Condition::stopped_image);
    case ImageState::failed: return stat_value(core::Condition::failed_image);
    default: return 0;
  }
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

CAFETTO_EXPORT int _gfortran_caf_image_status(int image, void* /*team*/) {
  int status = 0;
  statement("IMAGE_STATUS", {}, [&] { status = status_of(core::current_team(), image); });
  return status;
}

CAFETTO_EXPORT void _gfortran_caf_failed_images(Descriptor* result, void* /*team*/,
                                                const int* kind) {
  statement("FAILED_IMAGES", {},
            [&] { list_images(*result, core::current_team(), ImageState::failed, kind); });
}

CAFETTO_EXPORT void _gfortran_caf_stopped_images(Descriptor* result, void* /*team*/,
                                                 const int* kind) {
  statement("STOPPED_IMAGES", {},
            [&] { list_images(*result, core::current_team(), ImageState::stopped, kind); });
}

CAFETTO_EXPORT int _gfortran_caf_team_number(const void* team) {
  std::int64_t number = 0;
  statement("TEAM_NUMBER", {}, [&] {
    number = (team == nullptr ? core::current_team() : core::team_from_handle(team)).number;
  });
  return static_cast<int>(number);
}

CAFETTO_EXPORT void _gfortran_caf_form_team(int number, void** team, int /*new_index*/) {
  statement("FORM TEAM", {}, [&] { *team = &core::form_team({number, 0}); });
}

CAFETTO_EXPORT void _gfortran_caf_change_team(void* const* team, int /*unused*/) {
  statement("CHANGE TEAM", {}, [&] { core::change_team(core::team_from_handle(*team)); });
}

CAFETTO_EXPORT void _gfortran_caf_end_team(void* /*unused*/) {
  statement("END TEAM", {}, [] { core::end_team(forget_coarray); });
}

CAFETTO_EXPORT void _gfortran_caf_sync_team(void* const* team, int /*unused*/) {
  statement("SYNC TEAM", {}, [&] { core::sync_team(core::team_from_handle(*team)); });
}

}  // namespace cafetto::gfortran
