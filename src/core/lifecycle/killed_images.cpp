#include "core/lifecycle/killed_images.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "core/job/departures.hpp"
#include "core/lifecycle/error_termination.hpp"
#include "core/lifecycle/termination.hpp"
#include "network/endpoint.hpp"
#include "network/losses.hpp"
#include "network/plugins.hpp"
#include "os/error.hpp"
#include "support/text.hpp"

namespace cafetto::core {
namespace {

int next_in_ring() {
  std::unordered_set<int> nodes_seen;
  std::vector<int> ring;
  for (int rank = 0; rank < job.size; ++rank) {
    if (!network::is_lost(rank) && nodes_seen.insert(job.node_leaders[rank]).second) {
      ring.push_back(rank);
    }
  }
  const auto own = std::ranges::find(ring, job.rank);
  if (own == ring.end() || ring.size() == 1) return network::no_rank;
  return own + 1 == ring.end() ? ring.front() : own[1];
}

bool can_go_on_without(int rank) {
  const auto refuse = [rank](const char* who) {
    end_job_from_handler(
        text("image ", rank + 1, " is dead, and ", who, " cannot go on without it"));
    return false;
  };
  if (network::programs_mpi() != nullptr) return refuse("a program that is linked to MPI");
  return !job.spans_nodes || network::survives_losses() || refuse("this transport");
}

}  // namespace

void note_killed(int rank) {
  // Once the transport has been closed, images exit one by one.
  if (transport_closed || node::here.control->error_status != 0 || !can_go_on_without(rank)) return;
  if (job.spans_nodes) return network::declare_lost(rank);
  node::here.control->record_departure(job.node_indices[rank], ImageState::failed);
}

void note_lost(int rank, const char* cause) {
  if (node::here.control->error_status != 0 || !can_go_on_without(rank)) return;
  if (cause != nullptr) {
    os::print_notice(text("image ", job.rank + 1, ": image ", rank + 1, " is lost: ", cause));
  }
  note_failure(rank);
}

void end_job_for_broken_promise(int rank) {
  end_job_from_handler(
      text("image ", rank + 1, " has failed before its puts were known to have ",
           "arrived. SYNC IMAGES and EVENT POST wait for that if they have STAT="));
}

bool anyone_killed() {
  if (job.spans_nodes) return network::anyone_lost();
  return std::ranges::any_of(std::views::iota(0, node::here.size),
                             [](int index) { return node::here.record(index).pid < 0; });
}

int watched_image() {
  static int losses_seen = -1;
  static int watched = network::no_rank;
  if (const int losses = network::loss_count; std::exchange(losses_seen, losses) != losses) {
    watched = next_in_ring();
  }
  return watched;
}

}  // namespace cafetto::core
