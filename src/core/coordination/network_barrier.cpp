#include "core/coordination/network_barrier.hpp"

#include <algorithm>
#include <cstring>

#include "core/coordination/node_cube.hpp"
#include "core/coordination/segment.hpp"
#include "network/phases.hpp"

namespace cafetto::core {
namespace {

// What a member shows its leader. With more targets than this, it has them confirm instead.
struct ShownMarks {
  int count;
  std::array<int, node::barrier_payload_bytes / sizeof(int) - 1> nodes;
};

struct Tally {
  int node;
  int marks;
};

// The tallies that a leader holds. Each round passes on those for the partner's half of the cube.
class Tallies {
 public:
  explicit Tallies(TeamLink& link) : link_(link) {}

  void add(const Tally& tally) {
    has_marks_ = true;
    entries_.push_back(tally);
  }

  // An empty message says that its sender knows of no mark at all.
  template <class IsTheirs>
  void pass_on(int partner, IsTheirs is_theirs) {
    if (!has_marks_) return link_.send(partner, {});
    std::vector<Tally> passed{{partner, 0}};
    std::ranges::sort(entries_, {}, &Tally::node);
    std::erase_if(entries_, [&](const Tally& tally) {
      if (!is_theirs(tally.node)) return false;
      if (passed.back().node != tally.node) passed.push_back({tally.node, 0});
      passed.back().marks += tally.marks;
      return true;
    });
    link_.send_whole(partner, std::as_bytes(std::span(passed)));
  }

  void take_from(int partner) {
    const Buffer message = link_.receive(partner);
    for (Reader reader(message.bytes()); !reader.at_end();) {
      const auto tally = reader.read<Tally>();
      require_in_message(tally.node >= 0 && tally.node < link_.node_count() && tally.marks >= 0,
                         "its barrier counts for no node");
      add(tally);
    }
  }

  void exchange() {
    const Cube cube(link_);
    const int own = link_.own_node();
    if (cube.is_paired() && own % 2 == 0) {
      pass_on(own + 1, [](int /*node*/) { return true; });
      return take_from(own + 1);
    }
    if (cube.is_paired()) take_from(own - 1);
    for (int distance = 1; distance < cube.size; distance *= 2) {
      pass_on(cube.partner(distance),
              [&](int node) { return ((cube.corner_of(node) ^ cube.own) & distance) != 0; });
      take_from(cube.partner(distance));
    }
    if (cube.is_paired()) pass_on(own - 1, [own](int node) { return node != own; });
  }

  [[nodiscard]] bool has_marks() const { return has_marks_; }

  // After the exchange, all that are left are this node's.
  [[nodiscard]] std::uint64_t total() const {
    std::uint64_t marks = 0;
    for (const Tally& tally : entries_) marks += static_cast<std::uint64_t>(tally.marks);
    return marks;
  }

 private:
  TeamLink& link_;
  std::vector<Tally> entries_;
  bool has_marks_ = false;
};

// The records before a mark have run, and this publishes them to the leader.
void on_mark(int /*sender*/, Reader& /*payload*/) {
  ++node::here.control->marks_received;
  node::here.record(0).own_waiters.wake_after_seq_cst_write();
}

void add_shown_marks(const std::byte* payload, Tallies& tallies) {
  ShownMarks shown;
  std::memcpy(&shown, payload, sizeof shown);
  for (const int node : std::span(shown.nodes).first(static_cast<std::size_t>(shown.count)))
    tallies.add({node, 1});
}

}  // namespace

void mark_puts(Team& team, bool may_mark) {
  ShownMarks shown;
  shown.count = 0;
  if (may_mark && network::may_have_unconfirmed.load(std::memory_order_relaxed)) {
    const TeamLink& link = *team.link;
    const Cube cube(link);
    const bool leads_alone = team.group.size() == 1 && !cube.is_paired();
    for (const int rank : network::mark_unconfirmed(on_mark, shown.nodes.size())) {
      const int node = link.node_at(rank);
      shown.nodes[static_cast<std::size_t>(shown.count++)] = node;
      // The barrier's first message takes that batch along.
      if (!leads_alone || node != cube.partner(1) || job.node_indices[rank] != 0)
        network::push(rank);
    }
    if (shown.count != 0) ++node::here.control->marks_sent;
  }
  std::memcpy(team.group.outgoing(), &shown,
              sizeof(int) * static_cast<std::size_t>(1 + shown.count));
}

// Marks for the next barrier can come early only if this one has none, or else they are held. So
// the node's counts can run on from barrier to barrier.
bool barrier_across_nodes(Team& team) {
  static std::uint64_t sent_before = 0;
  static std::uint64_t due = 0;
  node::ControlBlock& control = *node::here.control;
  NodeGroup& group = team.group;
  Tallies tallies(*team.link);
  if (const std::uint64_t sent = control.marks_sent; std::exchange(sent_before, sent) != sent) {
    if (group.size() == 1) add_shown_marks(group.outgoing(), tallies);
    for (int position = 0; group.size() > 1 && position < group.size(); ++position)
      add_shown_marks(group.incoming(position), tallies);
  }
  tallies.exchange();
  if (!tallies.has_marks()) return false;
  due += tallies.total();
  node::wait_until(node::here.own_record().own_waiters, [&] {
    if (control.marks_received >= due) return true;
    team.link->throw_if_abandoned();
    return false;
  });
  return true;
}

void barrier_across_nodes(TeamLink& link) { Tallies(link).exchange(); }

}  // namespace cafetto::core
