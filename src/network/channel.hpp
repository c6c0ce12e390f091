// The state between this image and one other.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "support/wire.hpp"

namespace cafetto::network {

struct Channel {
  int rank = 0;
  bool is_lost = false;  // nothing is sent or received any more, and all counts as confirmed

  std::byte* batch = nullptr;
  std::size_t batch_bytes = 0;
  std::uint64_t sent = 0;
  std::uint64_t asked = 0;  // for confirmation up to this message
  std::uint64_t confirmed = 0;
  int answers_awaited = 0;
  // By Effect: the last message, perhaps still the batch, that has at least that effect.
  std::array<std::uint64_t, 3> last_with_effect{};
  std::uint64_t data_moment = 0;
  bool listed = false;  // among the channels that may have unconfirmed messages
  // Bytes sent in all, and as of the last request for confirmation and the last answer.
  std::size_t bytes_sent = 0;
  std::size_t bytes_asked = 0;
  std::size_t bytes_confirmed = 0;
  long silent_checks = 0;

  std::uint64_t received = 0;
  std::uint64_t completed = 0;
  Buffer parts;
  int shutdown_stage = 0;  // as far as it has told after a loss
};

}  // namespace cafetto::network
