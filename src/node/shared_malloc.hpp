// Serves the Fortran code's malloc from the local heap, so that whatever a pointer component is
// aimed at can be reached with loads and stores. Other libraries keep the C library's malloc.
#pragma once

#include <cstddef>

#include "node/arena.hpp"

namespace cafetto::node {

// Also arranges that a forked child gets its own copy of both arenas.
void start_shared_malloc(Arena& local_heap, Arena& coarrays);

// What malloc would return to Fortran code, to be passed to free.
void* fortran_malloc(std::size_t size);

// While one exists, its thread allocates privately and forks without copying the arenas. For code
// whose child only runs another program.
class ForkToExecute {
 public:
  ForkToExecute();
  ForkToExecute(const ForkToExecute&) = delete;
  ForkToExecute& operator=(const ForkToExecute&) = delete;
  ~ForkToExecute();
};

}  // namespace cafetto::node
