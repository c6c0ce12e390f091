// The SYNC statements. Each ends a segment: what this image wrote before is visible to the images
// that it synchronizes with, and through them to others.
#pragma once

#include <cstdint>
#include <span>

#include "core/job.hpp"
#include "core/team.hpp"

namespace cafetto::core {

// Why a team meets. Members that disagree have lost step, and must not read each other's payloads.
enum class Purpose : std::uint8_t { plain, form_team, allocate, reduce, broadcast };

constexpr std::uint64_t label_for(Purpose purpose, std::size_t bytes) {
  return bytes << 8U | static_cast<std::uint8_t>(purpose);
}

// Returns the rank of a stopped or failed member, or -1.
int synchronize_survivors(Team& team, Purpose purpose, std::size_t bytes = 0);

inline void synchronize(Team& team, Purpose purpose, std::size_t bytes = 0) {
  const int missing = synchronize_survivors(team, purpose, bytes);
  if (missing >= 0) raise_departed(missing);
}

void start_image_synchronization();
void sync_images(std::span<const int> images);
void sync_with_every_image();
void sync_memory();

}  // namespace cafetto::core
