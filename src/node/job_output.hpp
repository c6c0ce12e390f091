// The launcher's standard output and standard error, with a relay for each file among them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "node/output_relay.hpp"
#include "node/verdict.hpp"

namespace cafetto::node {

struct JobOutput {
  // How often OutputRelay::pass_on() is due while text is held back.
  static constexpr int tick_ms = 25;

  // Without this call, the images write to the files themselves.
  void open(std::size_t images, bool tagged);

  // Prints "cafetto: MESSAGE" between the images' lines.
  void announce(std::string_view message);

  [[nodiscard]] bool holds_text() const;

  // The error that ends the job if output has been lost.
  [[nodiscard]] std::optional<Verdict> failure() const;

  std::vector<OutputRelay> relays;  // standard output's is the first, standard error's the last
};

}  // namespace cafetto::node
