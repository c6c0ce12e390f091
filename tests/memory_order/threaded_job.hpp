// ThreadSanitizer sees only one process. So here the images of a machine are threads, each with its
// own copy of the runtime, and it checks their plain accesses against the orderings that the
// protocols ask for, whatever this processor would give them anyway.
#pragma once

#include <string_view>

#include "node/node.hpp"

namespace cafetto::memory_order {

struct ThreadedJob {
  node::Node node;  // of the first image
  std::string_view protocol;
  bool omits_acquire;  // a mutant, in which loads and swaps are relaxed
};

using RunImage = bool(const ThreadedJob& job, int index);

void allocate_words();

// Returns false if there is no such protocol.
bool play(std::string_view protocol);

}  // namespace cafetto::memory_order
