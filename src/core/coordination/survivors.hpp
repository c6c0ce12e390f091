// Collectives do not outlive a failure. This is for what the survivors must still agree on.
#pragma once

#include <optional>
#include <vector>

#include "core/coordination/team.hpp"
#include "support/wire.hpp"

namespace cafetto::core {

// Collective over the team's survivors. Returns each member's bytes, and none for one that failed.
std::vector<Buffer> gather_bytes_from_survivors(Team& team, Bytes own);

template <class Value>
std::vector<std::optional<Value>> gather_from_survivors(Team& team, const Value& own) {
  std::vector<std::optional<Value>> values;
  for (const Buffer& bytes : gather_bytes_from_survivors(team, std::as_bytes(std::span(&own, 1)))) {
    values.push_back(bytes.size() == 0 ? std::optional<Value>()
                                       : Reader(bytes.bytes()).read<Value>());
  }
  return values;
}

// Runs a collective operation. Returns false if it raises because an image has failed.
template <class Operation>
bool completes(Operation operation) {
  try {
    operation();
    return true;
  } catch (const Error& error) {
    if (error.condition != Condition::failed_image) throw;
    return false;
  }
}

}  // namespace cafetto::core
