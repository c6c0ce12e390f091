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

// Returns the rank of a stopped or failed member, or -1.
int synchronize_survivors(Team& team, Purpose purpose, std::size_t bytes = 0);

inline void synchronize(Team& team, Purpose purpose, std::size_t bytes = 0) {
  const int missing = synchronize_survivors(team, purpose, bytes);
  if (missing >= 0) raise_departed(missing);
}

[[noreturn]] void fault_out_of_step(std::uint64_t own_label, int rank, std::uint64_t its_label);

// What a member showed at the last barrier. Faults if it came for another purpose.
inline const std::byte* payload_of(const Team& team, int position) {
  const node::BarrierSeat::Slot& slot = team.barrier.incoming(position);
  if (slot.label != team.last_label) {
    fault_out_of_step(team.last_label, team.rank_of(position + 1), slot.label);
  }
  return slot.payload.data();
}

void start_image_synchronization();
void sync_images(std::span<const int> images);
void sync_with_every_image();
void sync_memory();

}  // namespace cafetto::core
