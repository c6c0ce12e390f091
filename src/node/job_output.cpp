#include "node/job_output.hpp"

#include <algorithm>
#include <csignal>

#include "os/error.hpp"
#include "os/files.hpp"
#include "support/assert.hpp"

namespace cafetto::node {

void JobOutput::open(std::size_t images, bool tagged) {
  CAFETTO_ASSERT(relays.empty());
  relays.emplace_back(STDOUT_FILENO, images, tagged);
  if (!os::is_same_file(STDOUT_FILENO, STDERR_FILENO)) {
    relays.emplace_back(STDERR_FILENO, images, tagged);
  }
}

void JobOutput::announce(std::string_view message) {
  if (message.empty()) return;
  if (relays.empty()) return os::print_notice(message);
  relays.back().announce(text("cafetto: ", message, "\n"));
}

bool JobOutput::holds_text() const { return std::ranges::any_of(relays, &OutputRelay::holds_text); }

std::optional<Verdict> JobOutput::failure() const {
  for (const OutputRelay& relay : relays) {
    if (relay.error() == 0) continue;
    if (relay.error() == EPIPE) return Verdict{Verdict::Kind::error, 128 + SIGPIPE, {}};
    return Verdict{Verdict::Kind::error, 1, text("cannot write output: ", strerror(relay.error()))};
  }
  return std::nullopt;
}

}  // namespace cafetto::node
