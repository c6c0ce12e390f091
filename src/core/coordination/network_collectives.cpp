#include "core/coordination/network_collectives.hpp"

#include <algorithm>
#include <bit>

#include "core/data/copy.hpp"
#include "support/assert.hpp"

namespace cafetto::core {
namespace {

// Data goes a window at a time, which bounds what a leader may have to hold for a slower one.
constexpr std::size_t network_window_bytes = mib;

// Above this it pays to halve the data in each round, and to gather the result afterwards.
constexpr std::size_t largest_exchanged_whole = 32 * kib;

struct Elements {
  std::byte* data;
  std::size_t count;
  std::size_t size;

  [[nodiscard]] Elements part(std::size_t first, std::size_t length) const {
    return {data + first * size, std::min(length, count - first), size};
  }

  // In pieces that fit a message; at least one, since a message is also a signal.
  template <class Visit>
  void for_each_piece(Visit visit) const {
    const std::size_t step = std::max<std::size_t>(
        TeamLink::preferred_message_bytes() / std::max<std::size_t>(size, 1), 1);
    for (std::size_t first = 0; first == 0 || first < count; first += step)
      visit(part(first, step));
  }
};

void send(TeamLink& link, int node, const Elements& elements) {
  elements.for_each_piece(
      [&](Elements piece) { link.send(node, piece.data, piece.count * piece.size); });
}

void receive(TeamLink& link, int node, const Elements& elements) {
  elements.for_each_piece([&](Elements piece) {
    Buffer theirs = link.receive(node, piece.count * piece.size);
    std::copy_n(theirs.data(), piece.count * piece.size, piece.data);
    TeamLink::recycle(std::move(theirs));
  });
}

void receive_and_combine(TeamLink& link, int node, const Elements& elements,
                         const Reduction& reduction) {
  const bool ours_is_first = link.own_node() < node;
  elements.for_each_piece([&](Elements piece) {
    Buffer theirs = link.receive(node, piece.count * piece.size);
    if (piece.count * piece.size == 0) return;
    reduction(piece.data, ours_is_first ? piece.data : theirs.data(),
              ours_is_first ? theirs.data() : piece.data, piece.count);
    TeamLink::recycle(std::move(theirs));
  });
}

// The largest power of two of the nodes. Of the first few pairs, the second stands for both.
struct Cube {
  explicit Cube(const TeamLink& link)
      : size(static_cast<int>(std::bit_floor(static_cast<unsigned>(link.node_count())))),
        pairs(link.node_count() - size),
        own(link.own_node() < 2 * pairs ? link.own_node() / 2 : link.own_node() - pairs) {}

  [[nodiscard]] int partner(int distance) const {
    const int corner = own ^ distance;
    return corner < pairs ? 2 * corner + 1 : corner + pairs;
  }

  int size;
  int pairs;
  int own;
};

void reduce_in_cube(TeamLink& link, const Cube& cube, int distance, const Elements& elements,
                    const Reduction& reduction) {
  if (distance == cube.size) return;
  const int partner = cube.partner(distance);
  CAFETTO_ASSERT(partner != link.own_node() && partner < link.node_count());
  const bool is_last_round = 2 * distance == cube.size;
  if (is_last_round || elements.count * elements.size <= largest_exchanged_whole) {
    send(link, partner, elements);
    receive_and_combine(link, partner, elements, reduction);
    return reduce_in_cube(link, cube, 2 * distance, elements, reduction);
  }
  Elements kept = elements.part(0, elements.count / 2);
  Elements given = elements.part(kept.count, elements.count);
  if ((cube.own & distance) != 0) std::swap(kept, given);
  send(link, partner, given);
  receive_and_combine(link, partner, kept, reduction);
  reduce_in_cube(link, cube, 2 * distance, kept, reduction);
  send(link, partner, kept);
  receive(link, partner, given);
}

void reduce_window(TeamLink& link, const Elements& elements, const Reduction& reduction) {
  const Cube cube(link);
  const int own = link.own_node();
  const bool is_paired = own < 2 * cube.pairs;
  if (is_paired && own % 2 == 0) {
    send(link, own + 1, elements);
    return receive(link, own + 1, elements);
  }
  if (is_paired) receive_and_combine(link, own - 1, elements, reduction);
  reduce_in_cube(link, cube, 1, elements, reduction);
  if (is_paired) send(link, own - 1, elements);
}

// Down a binomial tree, each piece as soon as it has come.
void broadcast_window(TeamLink& link, const Elements& elements, int source) {
  const int nodes = link.node_count();
  const int own = (link.own_node() - source + nodes) % nodes;
  const auto to_parent = static_cast<int>(std::bit_floor(static_cast<unsigned>(own)));
  elements.for_each_piece([&](Elements piece) {
    if (own != 0) receive(link, (own - to_parent + source) % nodes, piece);
    for (int distance = std::max(2 * to_parent, 1); own + distance < nodes; distance *= 2) {
      send(link, (own + distance + source) % nodes, piece);
    }
  });
}

template <class Visit>
void for_each_window(const Section& data, Visit visit) {
  const std::size_t size = data.type.bytes;
  const std::size_t count = size == 0 ? 0 : data.count();
  const std::size_t step =
      std::max<std::size_t>(network_window_bytes / std::max<std::size_t>(size, 1), 1);
  const Buffer copy = data.is_packed() ? Buffer() : Buffer(std::min(step, count) * size);
  for (std::size_t first = 0; first == 0 || first < count; first += step) {
    const std::size_t length = std::min(step, count - first);
    if (data.is_packed()) {
      visit(Elements{data.base + first * size, length, size});
    } else {
      pack(copy.data(), data, first, length);
      visit(Elements{copy.data(), length, size});
      unpack(data, first, length, copy.data());
    }
  }
}

}  // namespace

void barrier_across_nodes(TeamLink& link) { reduce_window(link, {nullptr, 0, 0}, {}); }

void reduce_across_nodes(TeamLink& link, const Section& data, const Reduction& reduction) {
  for_each_window(data, [&](const Elements& window) { reduce_window(link, window, reduction); });
}

void broadcast_across_nodes(TeamLink& link, const Section& data, int source_node) {
  for_each_window(data, [&](const Elements& window) {
    barrier_across_nodes(link);  // no operation may end before all have begun it
    broadcast_window(link, window, source_node);
  });
}

}  // namespace cafetto::core
