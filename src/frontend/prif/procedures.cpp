// The procedures of the Parallel Runtime Interface for Fortran that Flang 22 calls.
#include <vector>

#include "core/coordination/collectives.hpp"
#include "core/coordination/sync_images.hpp"
#include "core/data/copy.hpp"
#include "frontend/prif/arguments.hpp"

namespace cafetto::prif {
namespace {

using Message = const CDescriptor*;

void reduce(const char* name, core::BuiltIn operation, const CDescriptor& array, const int* image,
            const Status& status) {
  statement(name, status, [&] {
    const core::Section data = typed_section(array);
    core::reduce(core::current_team(), data, core::built_in_reduction(operation, data.type),
                 image == nullptr ? core::every_image : *image);
  });
}

}  // namespace

CAFETTO_EXPORT void _QMprifPprif_init(int* stat) {
  statement("start-up", {stat}, [] { core::synchronize_survivors(core::initial_team()); });
}

CAFETTO_EXPORT void _QMprifPprif_this_image_no_coarray(const CDescriptor* team, int* image) {
  statement("THIS_IMAGE", {}, [&] { *image = team_or_current(team).own_image; });
}

CAFETTO_EXPORT void _QMprifPprif_num_images(int* count) {
  statement("NUM_IMAGES", {}, [&] { *count = core::current_team().size(); });
}

CAFETTO_EXPORT void _QMprifPprif_num_images_with_team_number(const std::int64_t* number,
                                                             int* count) {
  statement("NUM_IMAGES", {},
            [&] { *count = static_cast<int>(core::sibling_ranks(*number).size()); });
}

CAFETTO_EXPORT void _QMprifPprif_sync_all(int* stat, Message message, Message allocatable) {
  statement("SYNC ALL", status_of(stat, message, allocatable),
            [] { core::synchronize(core::current_team()); });
}

CAFETTO_EXPORT void _QMprifPprif_sync_images(const CDescriptor* images, int* stat, Message message,
                                             Message allocatable) {
  statement("SYNC IMAGES", status_of(stat, message, allocatable), [&] {
    if (images == nullptr) return core::sync_with_every_image();
    const core::Section given = typed_section(*images);
    std::vector<int> set(given.count());
    core::assign(core::Section::packed(set.data(), {core::Category::integer, 4, 4}, set.size()),
                 given);
    core::sync_images(set);
  });
}

CAFETTO_EXPORT void _QMprifPprif_sync_memory(int* stat, Message message, Message allocatable) {
  statement("SYNC MEMORY", status_of(stat, message, allocatable), core::sync_memory);
}

CAFETTO_EXPORT void _QMprifPprif_sync_team(const CDescriptor* team, int* stat, Message message,
                                           Message allocatable) {
  statement("SYNC TEAM", status_of(stat, message, allocatable),
            [&] { core::sync_team(team_or_current(team)); });
}

CAFETTO_EXPORT void _QMprifPprif_co_sum(const CDescriptor* array, const int* image, int* stat,
                                        Message message, Message allocatable) {
  reduce("CO_SUM", core::BuiltIn::sum, *array, image, status_of(stat, message, allocatable));
}

CAFETTO_EXPORT void _QMprifPprif_co_min(const CDescriptor* array, const int* image, int* stat,
                                        Message message, Message allocatable) {
  reduce("CO_MIN", core::BuiltIn::minimum, *array, image, status_of(stat, message, allocatable));
}

CAFETTO_EXPORT void _QMprifPprif_co_max(const CDescriptor* array, const int* image, int* stat,
                                        Message message, Message allocatable) {
  reduce("CO_MAX", core::BuiltIn::maximum, *array, image, status_of(stat, message, allocatable));
}

CAFETTO_EXPORT void _QMprifPprif_co_min_character(const CDescriptor* array, const int* image,
                                                  int* stat, Message message, Message allocatable) {
  _QMprifPprif_co_min(array, image, stat, message, allocatable);
}

CAFETTO_EXPORT void _QMprifPprif_co_max_character(const CDescriptor* array, const int* image,
                                                  int* stat, Message message, Message allocatable) {
  _QMprifPprif_co_max(array, image, stat, message, allocatable);
}

CAFETTO_EXPORT void _QMprifPprif_co_broadcast(const CDescriptor* array, const int* image, int* stat,
                                              Message message, Message allocatable) {
  statement("CO_BROADCAST", status_of(stat, message, allocatable),
            [&] { core::broadcast(core::current_team(), array->section(), *image); });
}

CAFETTO_EXPORT void _QMprifPprif_form_team(const std::int64_t* number, const CDescriptor* team,
                                           const int* new_index, int* stat, Message message,
                                           Message allocatable) {
  statement("FORM TEAM", status_of(stat, message, allocatable),
            [&] { core::form_team(*number, new_index, handle_in(*team)); });
}

CAFETTO_EXPORT void _QMprifPprif_change_team(const CDescriptor* team, int* stat, Message message,
                                             Message allocatable) {
  statement("CHANGE TEAM", status_of(stat, message, allocatable),
            [&] { core::change_team(handle_in(*team)); });
}

CAFETTO_EXPORT void _QMprifPprif_end_team(int* stat, Message message, Message allocatable) {
  statement("END TEAM", status_of(stat, message, allocatable),
            [] { core::end_team([](core::Coarray&) {}); });
}

CAFETTO_EXPORT void _QMprifPprif_get_team(const int* level, const CDescriptor* team) {
  constexpr int current = -1;
  constexpr int initial = -2;
  constexpr int parent = -3;
  statement("GET_TEAM", {}, [&] {
    const int wanted = level == nullptr ? current : *level;
    if (wanted != current && wanted != initial && wanted != parent)
      core::fault("there is no level ", wanted);
    handle_in(*team) = wanted == initial  ? core::initial_team().value
                       : wanted == parent ? core::parent_team().value
                                          : core::current_team().value;
  });
}

CAFETTO_EXPORT void _QMprifPprif_team_number(const CDescriptor* team, std::int64_t* number) {
  statement("TEAM_NUMBER", {}, [&] {
    *number = core::team_number(team == nullptr ? core::current_team().value : handle_in(*team));
  });
}

}  // namespace cafetto::prif
