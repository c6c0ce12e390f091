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

std::vector<Buffer> gather_across_nodes(Team& team, Bytes own) {
  Buffer entry;
  entry.write(static_cast<std::size_t>(team.own_image - 1));
  entry.write_bytes(own.data(), own.size());
  const Buffer entries = team.link->join_offers(entry.bytes());
  std::vector<Buffer> all(team.ranks.size());
  for (Reader reader(entries.bytes()); !reader.at_end();) {
    const auto position = reader.read<std::size_t>();
    require_in_message(position < all.size(), "it names an image outside its team");
    all[position].write_bytes(reader.read_bytes(own.size()), own.size());
  }
  return all;
}

}  // namespace

std::vector<Buffer> gather_bytes_from_survivors(Team& team, Bytes own) {
  if (team.link) return gather_across_nodes(team, own);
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
  // these barriers has answered all, and all see the same images come.
  meet_despite_failures(team);
  meet_despite_failures(team);
  for (std::size_t position = 0; position < all.size(); ++position) {
    if (!team.group.has_arrived(static_cast<int>(position))) all[position].clear();
  }
  return all;
}

}  // namespace cafetto::core
