// Inquiries about images and teams.

#include "api/entry.hpp"
#include "core/job/random_seed.hpp"
#include "node/wait.hpp"

namespace cafetto::api {
namespace {

using core::ImageState;

// Every failure is known everywhere, so only a stop needs asking for.
Int status_of_image(int rank, bool finds_stops) {
  const ImageState state = finds_stops ? core::inquire_state(rank) : core::state_of(rank);
  if (state == ImageState::running) return 0;
  return stat_value(state == ImageState::stopped ? core::Condition::stopped_image
                                                 : core::Condition::failed_image);
}

// The program may now rely on what the departed images did.
void reveal_departures() {
  if (core::observer != nullptr) core::observer->notice_departures();
  core::outdate_caches();
}

}  // namespace

CAFETTO_EXPORT Int cafetto_this_image(const TeamVariable* team) {
  return inquiry("THIS_IMAGE", [&] { return team_or_current(team).own_image; });
}

CAFETTO_EXPORT Int cafetto_num_images(const TeamVariable* team, const Int* number) {
  return inquiry("NUM_IMAGES", [&] {
    return std::ssize(number == nullptr ? team_or_current(team).ranks
                                        : core::sibling_ranks(*number));
  });
}

CAFETTO_EXPORT Int cafetto_team_number(const TeamVariable* team) {
  return inquiry("TEAM_NUMBER", [&] {
    return core::team_number(team == nullptr ? core::current_team().value : *team);
  });
}

CAFETTO_EXPORT std::uintptr_t cafetto_get_team(Int level) {
  return inquiry("GET_TEAM", [&] {
    switch (level) {
      case -1: return address_of(core::initial_team().value);
      case -2: return address_of(core::parent_team().value);
      case -3: return address_of(core::current_team().value);
      default: core::fault("there is no level ", level);
    }
  });
}

CAFETTO_EXPORT Int cafetto_image_status(const Int* image, const TeamVariable* team) {
  Int status = 0;
  statement("IMAGE_STATUS", {}, [&] {
    node::note_poll();
    status = status_of_image(team_or_current(team).rank_of(*image), true);
    if (status != 0) reveal_departures();
  });
  return status;
}
CAFETTO_FORTRAN_NAMES(cafetto_image_status);

CAFETTO_EXPORT Int cafetto_pure_image_status(const Int* image, const TeamVariable* team) {
  return cafetto_image_status(image, team);
}
CAFETTO_FORTRAN_NAMES(cafetto_pure_image_status);

CAFETTO_EXPORT void cafetto_list_images(Int status, Int* images, Int* count,
                                        const TeamVariable* team) {
  const bool lists_stops = status == stat_value(core::Condition::stopped_image);
  statement(lists_stops ? "STOPPED_IMAGES" : "FAILED_IMAGES", {}, [&] {
    node::note_poll();
    *count = 0;
    for (Int image = 1; const int rank : team_or_current(team).ranks) {
      if (status_of_image(rank, lists_stops) == status) images[(*count)++] = image;
      ++image;
    }
    if (*count != 0) reveal_departures();
  });
}

CAFETTO_EXPORT void cafetto_random_seed(void* seed, std::size_t bytes, bool repeatable,
                                        bool image_distinct) {
  statement("RANDOM_INIT", {}, [&] {
    core::make_random_seed({static_cast<std::uint32_t*>(seed), bytes / sizeof(std::uint32_t)},
                           repeatable, image_distinct);
  });
}

CAFETTO_EXPORT bool cafetto_is_team(const void* handle) {
  core::ensure_started();
  return core::is_team_handle(handle);
}

CAFETTO_EXPORT int cafetto_team_communicator(const TeamVariable* team) {
  return inquiry("get_communicator", [&] { return core::communicator_of(team_or_current(team)); });
}

}  // namespace cafetto::api
