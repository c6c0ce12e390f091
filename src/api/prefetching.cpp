// Starts the gets of a loop, or of some statements in a row, before they run; see cafetto_api.f90.
#include "api/place.hpp"
#include "core/data/prefetch.hpp"

namespace cafetto::api {
namespace {

// Fortran's cafetto_prefetcher.
struct Prefetcher {
  Int first_near;
  Int last_near;
  bool is_on;
  bool goes_on;
};

}  // namespace

// An observer must hear of each transfer as the program makes it.
CAFETTO_EXPORT void cafetto_begin_prefetch(Prefetcher* prefetcher) {
  prefetcher->is_on = prefetcher->goes_on = job.spans_nodes && core::observer == nullptr;
  if (!prefetcher->is_on) return;
  core::begin_prefetch();
  const core::Team& team = core::current_team();
  const auto is_near = [&](Int image) {
    return image >= 1 && image <= team.size() && core::is_on_node(team.rank_of(image));
  };
  prefetcher->first_near = prefetcher->last_near = team.own_image;
  while (is_near(prefetcher->first_near - 1)) --prefetcher->first_near;
  while (is_near(prefetcher->last_near + 1)) ++prefetcher->last_near;
}

// What goes wrong here is for the get itself to report.
CAFETTO_EXPORT void cafetto_prefetch(Prefetcher* prefetcher, const Place* place) {
  if (core::is_on_node(place->rank)) return;
  const bool is_sized = place->origin == Origin::counterpart && place->has_size();
  try {
    prefetcher->goes_on =
        core::prefetch(place->rank, place->resolved(), is_sized ? place->coarray.size : 0);
  } catch (const std::exception&) {
    prefetcher->goes_on = false;
  }
}

CAFETTO_EXPORT void cafetto_request_prefetched(Prefetcher* /*prefetcher*/) {
  inquiry("get", core::request_prefetched_elements);
}

CAFETTO_EXPORT void cafetto_end_prefetch(Prefetcher* /*prefetcher*/) { core::end_prefetch(); }

}  // namespace cafetto::api
