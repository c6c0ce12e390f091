// Gets ordered messages from a transport of either kind.
#pragma once

#include <cstddef>
#include <optional>

#include "transport/transport.hpp"

namespace cafetto::network {

// The most memory that a one-sided library is asked for in a job of this size.
std::size_t largest_segment(int size);

// Collective, once.
transport::Messages& open_messages(transport::Transport& transport);

// Whether calls into the library can wait for another image, which a cut link makes endless.
bool library_may_wait();

// The image that one and the same library call has waited for through `limit` calls of this in a
// row. For a thread that never enters the library.
std::optional<int> find_stuck_call(long limit);

}  // namespace cafetto::network
