// The symmetric heap: a coarray lies at the same offset in every image's region.
#pragma once

#include <cstddef>

#include "core/data/section.hpp"
#include "core/job/job.hpp"
#include "node/arena.hpp"

namespace cafetto::core {

struct Team;

// The first two members are read by frontend/gfortran/scalar_access.c.
struct Coarray {
  std::size_t offset = 0;
  std::size_t size = 0;
  Team* team = nullptr;  // the one that must deallocate it; null if static or deallocated

  [[nodiscard]] std::byte* address_on(int rank) const { return address_at(rank, offset); }

  // Fault unless the bytes lie inside it. `place` has its offset in the coarray as its base.
  void check_bounds(std::size_t first_byte, std::size_t bytes) const {
    if (first_byte > size || bytes > size - first_byte) [[unlikely]] {
      fault_out_of_bounds(first_byte, bytes);
    }
  }
  void check_bounds(const Section& place) const {
    const AddressRange span = place.span();
    if (span.size != 0) check_bounds(span.start, span.size);
  }

 private:
  [[noreturn]] void fault_out_of_bounds(std::size_t first_byte, std::size_t bytes) const;
};

// What a lock takes up of a coarray's size.
constexpr std::size_t sync_variable_bytes = 8;

node::Arena& start_coarray_heap();

// Needs no communication, because all images make the same calls in the same order. The memory
// holds zeros.
std::size_t reserve_symmetric(std::size_t bytes);

// This image's part of an allocation that its whole team makes. Null if there is no room.
std::byte* allocate_symmetric(std::size_t bytes);
void release_symmetric(std::byte* block);

[[noreturn]] void raise_no_memory(std::size_t bytes);

// The start of this image's coarray that holds `address`.
const std::byte* enclosing_coarray(const void* address);

}  // namespace cafetto::core
