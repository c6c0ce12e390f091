// The image's own heap, in the shared mapping, where other images can read and write it directly.
//
// It is not mimalloc, which can manage a given arena but never gives shared pages back: it uses
// MADV_DONTNEED, where they need MADV_REMOVE. On a sparse shared object of 64 GiB, by CPU time:
//
//                                             this heap       mimalloc 2.0.9   mimalloc 3.4.1
//   kept after 1 GiB is freed and collected   1 MiB           1,024 MiB        1,023 MiB
//   returned of 500,000 blocks of 1,000 B     462 MiB         0                0
//   malloc and free, mixed sizes to 528 B     12 ns           14 ns            22 ns
//   the same, 4 kB / 100 kB                   6 / 116 ns      36 / 33 ns       45 / 48 ns
//   start and memory, with 4 TiB              0.3 ms, 12 KiB  0.1 ms, 36 KiB   29 ms, 51 MiB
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

// The same, for the runtime's own needs, which have a reserve. Throws if that is full too.
void* allocate_shared(std::size_t size);

// The most that one of those should take, if it can do with less.
std::size_t modest_block_size();

// Aborts if `block` is not a live block.
void release_local(void* block);

// Like realloc.
void* resize_local(void* block, std::size_t size);

// The size that was asked for, if a live block of any image on this machine starts at `address`.
std::optional<std::size_t> block_size(const void* address);

}  // namespace cafetto::node
