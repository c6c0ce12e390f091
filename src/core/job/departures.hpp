// Which images have stopped or failed.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "core/job/job.hpp"
#include "node/wait.hpp"

namespace cafetto::core {

extern constinit std::atomic<bool> departure_on_other_node;

void start_departures();

inline bool anyone_departed() {
  return node::here.anyone_departed() || departure_on_other_node.load(std::memory_order_acquire);
}

ImageState known_state(int rank);

// Every failure becomes known everywhere. Of the stops on other nodes only some do, or a job's
// normal end would take messages between all pairs.
inline ImageState state_of(int rank) {
  return anyone_departed() ? known_state(rank) : ImageState::running;
}

// The same, but asks an image on another node if it may have stopped.
ImageState inquire_state(int rank);

// Both come from a message, and are checked.
void note_departure(int rank, ImageState state);

// Unless the image is known to have departed already.
void note_failure(int rank);

// Raises the condition that goes with the image's departure.
[[noreturn]] void raise_departed(int rank);

inline void require_not_failed(int rank) {
  if (state_of(rank) == ImageState::failed) raise_departed(rank);
}

inline void require_running(int rank) {
  if (anyone_departed() && inquire_state(rank) != ImageState::running) raise_departed(rank);
}

// Finds out whether every running image is in a wait that nothing will end. For a job on one node;
// stall_survey.hpp does so for the others.
class StallDetector {
 public:
  // Waits count only once they have been marked this often.
  explicit StallDetector(std::uint32_t least_rounds) : least_rounds_(least_rounds) {}

  // Call now and then, between the pauses of this image's own wait.
  bool is_stalled();

 private:
  std::vector<std::uint64_t> read_marks();

  std::uint32_t least_rounds_;
  int last_busy_ = 0;
  std::vector<std::uint64_t> marks_;
};

}  // namespace cafetto::core
