// Serves the Fortran code's malloc from the local heap, so that whatever a pointer component is
// aimed at can be reached with loads and stores. Other libraries keep the C library's malloc.
#pragma once

#include <cstddef>
#include <unordered_map>

#include "node/arena.hpp"

namespace cafetto::node {

// Also arranges that a forked child gets its own copy of both arenas.
void start_shared_malloc(Arena& local_heap, Arena& coarrays);

// A forked child will also get its own copy of `pages`, which are a second mapping of `contents`.
void copy_on_fork(AddressRange pages, const std::byte* contents);

// What these functions do for Fortran code.
void* fortran_malloc(std::size_t size) noexcept;
void* fortran_calloc(std::size_t count, std::size_t size) noexcept;
void* fortran_realloc(void* block, std::size_t size) noexcept;
void fortran_free(void* block) noexcept;  // not of a coarray

// Where free and realloc send the blocks in `region`.
struct CoarrayHooks {
  AddressRange region;
  void (*release)(void* block) noexcept;
  void* (*resize)(void* block, std::size_t size) noexcept;
};
extern constinit CoarrayHooks coarray_hooks;

// While one exists, it lists the live blocks that its thread has allocated since, which start as
// zeros.
class AllocationRecord {
 public:
  AllocationRecord();
  AllocationRecord(const AllocationRecord&) = delete;
  AllocationRecord& operator=(const AllocationRecord&) = delete;
  ~AllocationRecord();

  using Sizes = std::unordered_map<void*, std::size_t>;
  // Ends the recording.
  Sizes finish();

 private:
  Sizes sizes_;
};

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
