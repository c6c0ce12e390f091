// This image's life: start-up, the states of the other images, and the ways to end.
// A `rank` counts the images of the whole job from 0. An `image` counts those of a team from 1.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "node/node.hpp"

namespace cafetto::core {

using node::ImageState;

struct Job {
  bool started = false;
  int rank = 0;
  int size = 0;
  std::uint64_t seed = 0;  // the same on all images, and new in every run
};

extern constinit Job job;

// Static coarrays are registered before the main program, so whoever comes first starts the image.
void start();
inline void ensure_started() {
  if (!job.started) [[unlikely]] {
    start();
  }
}

// Where that image's coarrays begin.
inline std::byte* coarray_base(int rank) {
  return pointer_to(node::here.coarray_region(rank).start);
}

inline ImageState state_of(int rank) {
  return node::here.anyone_departed() ? node::here.record(rank).state.load() : ImageState::running;
}

// Raises the condition that goes with the image's departure.
[[noreturn]] void raise_departed(int rank);

inline void require_not_failed(int rank) {
  if (state_of(rank) == ImageState::failed) raise_departed(rank);
}

// Normal termination: returns when all images have begun it. Until then this one's data stays
// within the others' reach.
void stop_image();

[[noreturn]] void fail_image();

// Ends the job with one message that names this image, the operation, the cause and the line.
[[noreturn]] void end_job_with_fault(std::string_view operation, std::string_view cause);

}  // namespace cafetto::core
