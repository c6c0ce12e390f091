// What joins the nodes of a team: messages between the nodes' leaders, and news of departures.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/data/section.hpp"
#include "core/job/job.hpp"
#include "support/wire.hpp"

namespace cafetto::core {

// A team's barriers and collectives are its numbered *operations*, and none ends before all
// members have begun it. A departing image tells how many it has done. So all members agree that
// operations up to that number end normally, and that no later one can.
//
// A killed image tells nothing, so some members may complete an operation that others abandon.
// Those hand the others its result, and so all still agree.
class TeamLink {
 public:
  // Thrown by receive() in an operation that cannot end normally.
  struct Abandoned {};

  // `id` is the same on all members. `ranks` must outlive the link.
  TeamLink(std::uint64_t id, const std::vector<int>& ranks);

  [[nodiscard]] int node_count() const { return static_cast<int>(leaders_.size()); }
  [[nodiscard]] int own_node() const { return node_of(job.rank); }
  [[nodiscard]] int node_of(int rank) const;

  // Returns false if an earlier operation was abandoned.
  bool begin_operation(std::uint64_t label);

  // After a normal end. `result` is null if it is too large to keep for the others.
  void complete_operation(const Section* result);

  // Between leaders. send() ends the segment. The data that is received is aligned.
  void send(int node, const std::byte* data, std::size_t bytes);
  Buffer receive(int node, std::size_t bytes);
  static void recycle(Buffer buffer);  // one from receive()
  [[nodiscard]] static std::size_t preferred_message_bytes();

  // Ends an abandoned operation, on all members. Unless one has stopped, the survivors wait for
  // each other, with a message between each pair. Returns the rank of a missing member, or -1 if
  // another has completed the operation and `result` has been filled.
  int meet_survivors(const Section& result);

  static void announce_departure(ImageState state);
  static void stop_passing_on_news();

 private:
  struct News;
  struct Message {
    std::uint64_t label;
    Buffer data;
  };

  // Of an operation that ended normally.
  struct Outcome {
    std::uint64_t operation = 0;
    bool has_result = false;
    Buffer result;
  };

  static void on_message(int sender, Reader& payload);
  static void on_survivor(int sender, Reader& payload);
  static void on_news(int sender, Reader& payload);
  void take_news(const News& news);
  void require_member(int rank) const;
  bool has_lost_member();
  void tell_progress(int rank, std::uint64_t operation);

  static constexpr std::uint64_t never = ~std::uint64_t{0};

  std::uint64_t id_;
  const std::vector<int>& ranks_;
  std::size_t position_;
  std::vector<int> leaders_;
  std::unordered_map<int, int> node_by_job_leader_;
  std::uint64_t operation_ = 0;
  std::uint64_t label_ = 0;
  bool broken_ = false;
  int losses_seen_ = 0;
  bool has_lost_member_ = false;

  // Written by handlers.
  std::atomic<std::uint64_t> first_failure_ = never;  // operations done by then
  std::atomic<std::uint64_t> first_stop_ = never;
  std::atomic<int> stopped_rank_ = -1;
  std::atomic<std::size_t> queued_ = 0;
  std::mutex mutex_;
  std::unordered_map<int, std::deque<Message>> inbox_;
  std::unordered_map<int, std::uint64_t> survivors_progress_;
  std::unordered_set<int> failed_ranks_;
  Outcome others_outcome_;  // the latest that a survivor has told of
  Outcome own_outcome_;     // read by handlers
};

}  // namespace cafetto::core
