// How the survivors of a group agree on the end of an operation, with a few messages each.
//
// Offers go up a tree (survivor_tree.hpp), and the root's verdict comes down. A member that has
// completed the operation by its usual means makes no offer, so then the root cannot decide, and
// that member's verdict spreads instead. When a member dies, its relatives turn to each other, and
// whoever has a verdict answers with it. So all survivors get the same.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "network/survivor_tree.hpp"
#include "node/wait.hpp"

namespace cafetto::network {

struct Verdict {
  enum Kind : std::uint8_t {
    completed,  // `bytes` is the result
    completed_without_result,
    gathered  // `bytes` are the offers of all but the missing, in no order
  };
  Kind kind = completed;
  std::vector<int> missing;
  Buffer bytes;
};

// Operations are numbered, and nobody settles one before all survivors have begun it.
class Consensus {
 public:
  struct State;

  // `id` is the same on all members.
  Consensus(std::uint64_t id, const Group& group);

  // For a member that has completed the operation. `result` is absent if it is too large to keep.
  void settle(std::uint64_t operation, std::optional<Bytes> result);

  // For one that has not. Returns nothing as soon as `gives_up`.
  std::optional<Verdict> decide(std::uint64_t operation, Bytes offer, node::Awaiting awaiting,
                                const std::function<bool()>& gives_up);

 private:
  std::uint64_t id_;
  Group group_;
  State& state_;
};

}  // namespace cafetto::network
