#include "core/coordination/network_collectives.hpp"

#include <algorithm>
#include <bit>

#include "core/coordination/node_cube.hpp"
#include "core/data/copy.hpp"
#include "support/assert.hpp"

namespace cafetto::core {
namespace {

// Data goes a window at a time, which bounds what a leader may have to hold for a slower one.
constexpr std::size_t network_window_bytes = mib;

// Above this it pays to halve the data in each round, and to gather the result afterwards. In the
// last round that saves only arithmetic.
constexpr std::size_t largest_exchanged_whole = 32 * kib;
constexpr std::size_t largest_exchanged_last = 256 * kib;

struct Elements {
  std::byte* data;
  std::size_t count;
  std::size_t size;

  [[nodiscard]] Elements part(std::size_t first, std::size_t length) const {
    return {data + first * size, std::min(length, count - first), size};
  }

  [[nodiscard]] std::span<std::byte> bytes() const { return {data, count * size}; }

  // Whole if that suits bulk, and else in pieces that fit a message. There is at least one, since a
  // message is also a signal.
  template <class Visit>
  void for_each_piece(Visit visit) const {
    if (count * size <= kib || network::suits_bulk(count * size)) return visit(*this);
    const std::size_t step = std::max<std::size_t>(TeamLink::preferred_message_bytes() / size, 1);
    for (std::size_t first = 0; first < count; first += step) visit(part(first, step));
  }
};

void send(TeamLink& link, int node, const Elements& elements) {
  elements.for_each_piece([&](Elements piece) { link.send(node, piece.bytes()); });
}

void receive(TeamLink& link, int node, const Elements& elements) {
  elements.for_each_piece([&](Elements piece) { link.receive(node, piece.bytes()); });
}

void receive_and_combine(TeamLink& link, int node, const Elements& elements,
                         const Reduction& reduction) {
  static Buffer& scratch = *new Buffer;  // kept, for fresh pages would cost more than the transfer
  const bool ours_is_first = link.own_node() < node;
  elements.for_each_piece([&](Elements piece) {
    scratch.clear();
    std::byte* theirs = scratch.extend(piece.bytes().size());
    link.receive(node, {theirs, piece.bytes().size()});
    link.finish_sending();
    if (piece.bytes().empty()) return;
    reduction(piece.data, ours_is_first ? piece.data : theirs, ours_is_first ? theirs : piece.data,
              piece.count);
  });
}

void reduce_in_cube(TeamLink& link, const Cube& cube, int distance, const Elements& elements,
                    const Reduction& reduction) {
  if (distance == cube.size) return;
  const int partner = cube.partner(distance);
  CAFETTO_ASSERT(partner != link.own_node() && partner < link.node_count());
  const bool is_last_round = 2 * distance == cube.size;
  if (elements.bytes().size() <=
      (is_last_round ? largest_exchanged_last : largest_exchanged_whole)) {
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
  if (cube.is_paired() && own % 2 == 0) {
    send(link, own + 1, elements);
    link.finish_sending();
    return receive(link, own + 1, elements);
  }
  if (cube.is_paired()) receive_and_combine(link, own - 1, elements, reduction);
  reduce_in_cube(link, cube, 1, elements, reduction);
  if (cube.is_paired()) send(link, own - 1, elements);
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

// The window must outlive its sends, also when the operation is abandoned.
template <class Visit>
void for_each_window(TeamLink& link, const Section& data, Visit visit) {
  const std::size_t size = data.type.bytes;
  const std::size_t count = size == 0 ? 0 : data.count();
  const bool is_one = count * size <= network_window_bytes;
  const std::size_t step = std::max<std::size_t>(is_one ? count : network_window_bytes / size, 1);
  const bool is_packed = data.is_packed();
  const Buffer copy = is_packed ? Buffer() : Buffer(std::min(step, count) * size);
  for (std::size_t first = 0; first == 0 || first < count; first += step) {
    const Elements window{is_packed ? data.base + first * size : copy.data(),
                          std::min(step, count - first), size};
    if (!is_packed) pack(window.data, data, first, window.count);
    try {
      visit(window);
    } catch (const TeamLink::Abandoned&) {
      link.break_off();
      throw;
    }
    link.finish_sending();
    if (!is_packed) unpack(data, first, window.count, window.data);
  }
}

}  // namespace

void reduce_across_nodes(TeamLink& link, const Section& data, const Reduction& reduction) {
  for_each_window(link, data,
                  [&](const Elements& window) { reduce_window(link, window, reduction); });
}

void broadcast_across_nodes(TeamLink& link, const Section& data, int source_node) {
  for_each_window(link, data,
                  [&](const Elements& window) { broadcast_window(link, window, source_node); });
}

}  // namespace cafetto::core
