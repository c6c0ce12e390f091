// The symmetric heap: a coarray lies at the same offset in every image's region.
#pragma once

#include <cstddef>
#include <functional>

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
  bool belongs_to_runtime = false;  // and not to a front end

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

enum class Contents { data, locks, events };

// What a lock or an event takes up of a coarray's size.
constexpr std::size_t sync_variable_bytes = 8;

node::Arena& start_coarray_heap();

// These need no communication, because all images make the same calls in the same order. The
// memory holds zeros.
std::size_t reserve_symmetric(std::size_t bytes);
void register_static_coarray(Coarray& coarray, std::size_t bytes, Contents contents);

// What else an image brings to an allocation.
struct Proposal {
  Condition obstacle = Condition::ok;  // no_memory, or other if the variable is already allocated
  std::uint64_t cobounds_hash = 0;
  std::size_t header_bytes = 0;  // come first, and count in the coarray's size
  // Runs before any other image can reach the memory.
  std::function<void(std::byte*)> initialize;
};

// Collective over the current team. If it raises, nothing was allocated.
void allocate_coarray(Coarray& coarray, std::size_t bytes, Contents contents,
                      const Proposal& proposal = {});

// Faults unless the current team may deallocate it.
void require_current_team(const Coarray& coarray);

// The current team must have synchronized just before.
void release_coarray(Coarray& coarray);

// The start of this image's coarray that holds `address`.
const std::byte* enclosing_coarray(const void* address);

}  // namespace cafetto::core
