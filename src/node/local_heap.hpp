// The image's own heap, in the shared mapping, where other images can read and write it directly.
#pragma once

#include <cstddef>
#include <optional>

#include "node/arena.hpp"

namespace cafetto::node {

Arena& start_local_heap();

// Whether this thread's large blocks may get their pages before they are touched.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Commit local_commit =
    Commit::early;

// Aligned like malloc's blocks. Null if there is no room.
void* allocate_local(std::size_t size);

// The same, for the runtime's own needs; throws std::bad_alloc.
void* allocate_shared(std::size_t size);

// Aborts if `block` is not a live block.
void release_local(void* block);

// Like realloc.
void* resize_local(void* block, std::size_t size);

// The size that was asked for, if a live block of any image on this machine starts at `address`.
std::optional<std::size_t> block_size(const void* address);

}  // namespace cafetto::node
