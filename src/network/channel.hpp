// The state between this image and one other.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>

#include "network/endpoint.hpp"
#include "support/wire.hpp"

namespace cafetto::network {

// A record that has come too early to run.
struct HeldRecord {
  Handler handler;
  Buffer payload;
  std::uint64_t message;
  std::uint32_t phase;
};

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
  std::array<std::uint64_t, 4> last_with_effect{};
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
  std::uint32_t phase = 0;  // of its last message

  // Its later records wait behind these, and so do the answers that would confirm them.
  transport::Request landing = nullptr;  // a bulk put
  std::uint64_t landing_message = 0;
  std::list<HeldRecord> held;
  int answers_owed = 0;

  // The latest of its promises that this image relies on, and that it has kept.
  std::uint64_t promise_relied_on = 0;
  std::uint64_t promise_kept = 0;

  [[nodiscard]] bool is_blocked() const { return landing != nullptr || !held.empty(); }
};

}  // namespace cafetto::network
