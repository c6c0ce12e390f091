// SYNC statements and teams.
#include <algorithm>
#include <vector>

#include "api/allocatables.hpp"
#include "core/coordination/collectives.hpp"
#include "core/coordination/sync_images.hpp"

namespace cafetto::api {

CAFETTO_EXPORT void cafetto_sync_all(int* stat, char* message) {
  waiting_statement("SYNC ALL", status_of(stat, message),
                    [&] { core::synchronize(core::current_team(), presence_of(stat)); });
}

CAFETTO_EXPORT void cafetto_sync_images(const Int* images, Int count, int* stat, char* message) {
  waiting_statement("SYNC IMAGES", status_of(stat, message), [&] {
    if (count < 0) return core::sync_with_every_image(presence_of(stat));
    static auto* const set = new std::vector<int>;  // only one thread may be here
    set->resize(static_cast<std::size_t>(count));
    std::transform(images, images + count, set->begin(), narrowed);
    core::sync_images(*set, presence_of(stat));
  });
}

CAFETTO_EXPORT void cafetto_sync_memory(int* stat, char* message) {
  waiting_statement("SYNC MEMORY", status_of(stat, message), core::sync_memory);
}

CAFETTO_EXPORT void cafetto_sync_team(const TeamVariable* team, int* stat, char* message) {
  waiting_statement("SYNC TEAM", status_of(stat, message),
                    [&] { core::sync_team(core::team_from_handle(*team)); });
}

CAFETTO_EXPORT void cafetto_form_team(Int number, TeamVariable* team, const Int* new_index,
                                      int* stat, char* message) {
  waiting_statement("FORM TEAM", status_of(stat, message), [&] {
    const int index = new_index == nullptr ? 0 : narrowed(*new_index);
    core::form_team(number, new_index == nullptr ? nullptr : &index, *team);
  });
}

CAFETTO_EXPORT void cafetto_change_team(const TeamVariable* team, int* stat, char* message) {
  waiting_statement("CHANGE TEAM", status_of(stat, message), [&] { core::change_team(*team); });
}

CAFETTO_EXPORT void cafetto_end_team(int* stat, char* message) {
  waiting_statement("END TEAM", status_of(stat, message),
                    [] { core::end_team(release_team_coarrays); });
}

}  // namespace cafetto::api
