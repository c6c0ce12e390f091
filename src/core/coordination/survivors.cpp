#include "core/coordination/survivors.hpp"

#include <mutex>

#include "core/coordination/collectives.hpp"
#include "core/job/departures.hpp"
#include "core/job/remote.hpp"

namespace cafetto::core {
namespace {

constinit std::mutex offer_mutex;

Buffer& offer() {
  static auto* const instance = new Buffer;
  return *instance;
}

void tell_offer(int /*caller*/, Reader& /*arguments*/, Buffer& results) {
  const std::scoped_lock lock(offer_mutex);
  results.write_bytes(offer().data(), offer().size());
}

void meet_despite_failures(Team& team) {
  completes([&] { synchronize(team); });
}

}  // namespace

std::vector<Buffer> gather_bytes_from_survivors(Team& team, Bytes own) {
  {
    const std::scoped_lock lock(offer_mutex);
    offer().clear();
    offer().write_bytes(own.data(), own.size());
  }
  meet_despite_failures(team);
  std::vector<Buffer> all(team.ranks.size());
  for (std::size_t position = 0; position < all.size(); ++position) {
    completes([&] {
      require_not_failed(team.ranks[position]);
      RemoteCall call(tell_offer);
      all[position].write_bytes(call.call(team.ranks[position]).read_bytes(own.size()), own.size());
    });
  }
  // An image that is killed meanwhile may have answered only some. One that comes to the second of
  // these barriers has answered all, and on one node all see the same images come.
  meet_despite_failures(team);
  meet_despite_failures(team);
  for (std::size_t position = 0; position < all.size(); ++position) {
    const bool came = team.link ? state_of(team.ranks[position]) != ImageState::failed
                                : team.group.has_arrived(static_cast<int>(position));
    if (!came) all[position].clear();
  }
  return all;
}

}  // namespace cafetto::core
