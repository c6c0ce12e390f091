// What joins the nodes of a team: messages between the nodes' leaders, and news of departures.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "core/data/section.hpp"
#include "core/job/job.hpp"
#include "network/bulk.hpp"
#include "network/consensus.hpp"

namespace cafetto::core {

// A team's barriers and collectives are its numbered *operations*. One that *synchronizes* does not
// end before all members have begun it. A departing image tells how many it has done. So all
// members agree that operations up to that number end normally, and that no later one can.
//
// A killed image tells nothing, so some members may complete an operation that others abandon.
// Those hand the others its result (network/consensus.hpp), and so all still agree.
class TeamLink {
 public:
  // Thrown by those that wait, in an operation that cannot end normally.
  struct Abandoned {};

  // `id` is the same on all members. `ranks` must outlive the link.
  TeamLink(std::uint64_t id, std::span<const int> ranks);

  [[nodiscard]] int node_count() const { return static_cast<int>(leaders_.size()); }
  [[nodiscard]] int own_node() const { return nodes_[position_]; }
  [[nodiscard]] int node_at(int position) const {
    return nodes_[static_cast<std::size_t>(position)];
  }

  // Returns false if an earlier operation was abandoned.
  bool begin_operation(std::uint64_t label);

  // Whether a broadcast of this size may leave without synchronizing. It may not if too much could
  // be waiting for a slow member by then. Such a one ends the job if a member departs before it.
  bool may_run_ahead(std::size_t bytes);
  bool begin_unsynchronized_operation(std::uint64_t label);

  // After the normal end of one that synchronizes. `result` is null if it is too large to keep.
  void complete_operation(const Section* result);

  // Between leaders. Data of a size that suits bulk must stay as it is until finish_sending().
  void send(int node, Bytes data);
  void finish_sending();
  void receive(int node, std::span<std::byte> data);

  // For data whose size the receiver does not know.
  void send_whole(int node, Bytes data) const { post(node, on_data, data); }
  Buffer receive(int node);

  [[nodiscard]] static std::size_t preferred_message_bytes();

  // Gives up this operation and all later ones. Returns when its sends have ended.
  void break_off();

  void throw_if_abandoned();
  [[nodiscard]] int departed_member() const;  // once that has thrown

  // Ends an abandoned operation, on all members. Unless one has stopped, the survivors wait for
  // each other. Returns the rank of a missing member, or -1 if another has completed the operation
  // and `result` has been filled.
  int meet_survivors(const Section& result);

  // An operation for the survivors of an abandoned one. Raises if a member has stopped.
  Buffer join_offers(Bytes own);

  static void announce_departure(ImageState state);
  static void stop_passing_on_news();

 private:
  struct News;
  struct Header {
    std::uint64_t team;
    std::uint64_t label;
    std::uint32_t operation;  // its low bits
    int node;
  };
  struct Announcement {
    network::BulkTag tag;
    std::uint32_t bytes;
  };
  struct Message {
    Header header;
    Buffer data;
    std::optional<Announcement> bulk;
  };

  static TeamLink& link_for(int sender, const Header& header);
  static void on_data(int sender, Reader& payload);
  static void on_announcement(int sender, Reader& payload);
  static void on_news(int sender, Reader& payload);
  void post(int node, network::Handler handler, Bytes data) const;
  Message next_message(int node);
  std::optional<network::Verdict> agree(Bytes offer);
  void take_news(const News& news);

  static constexpr std::uint64_t never = ~std::uint64_t{0};

  std::uint64_t id_;
  std::span<const int> ranks_;
  std::size_t position_;
  std::span<const int> nodes_;    // by position
  std::span<const int> leaders_;  // by node
  network::Consensus consensus_;
  std::uint64_t operation_ = 0;
  std::uint64_t label_ = 0;
  std::size_t bytes_ahead_ = 0;
  int losses_seen_ = 0;
  bool has_lost_member_ = false;
  std::vector<network::Transfer> sending_;

  // Shared with handlers.
  bool broken_ = false;
  std::atomic<std::uint64_t> last_unsynchronized_ = 0;
  std::atomic<std::uint64_t> first_failure_ = never;  // operations done by then
  std::atomic<std::uint64_t> first_stop_ = never;
  std::atomic<int> stopped_rank_ = -1;
  std::atomic<std::size_t> arrivals_ = 0;  // the size of the inbox
  std::vector<Message> inbox_;
  std::size_t first_unread_ = 0;
  std::unordered_set<int> failed_ranks_;
};

}  // namespace cafetto::core
