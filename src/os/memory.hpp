// Shared memory objects, their mappings and their pages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/arithmetic.hpp"

namespace cafetto::os {

constexpr std::size_t huge_page = 2 * mib;

// An object with no name in any file system. It is inherited across exec.
int create_shared_object();
void grow_shared_object(int object, std::size_t size);

// Maps anywhere; throws on failure.
void* map_shared(int object, std::size_t size);

// Memory that processes map at one address. Its pages are left out of core dumps, which would
// otherwise have to touch every one of them.
struct SharedMemory {
  int file = -1;              // a shared object, or -1 for a System V segment
  std::uintptr_t origin = 0;  // the address that the object's first byte would have

  // Maps a part, if its addresses are free. A segment can only continue a part that is mapped.
  [[nodiscard]] bool map(AddressRange part) const;

  // Has the kernel set aside pages for a part of an object, so that touching them cannot fail.
  [[nodiscard]] bool reserve(AddressRange part) const;

  // Moves private pages to `copy`, a part that holds zeros, and maps that in their place. Those
  // beyond the first `file_bytes` hold zeros unless they have been touched.
  void adopt(AddressRange pages, std::size_t file_bytes, std::byte* copy) const;
};

// A segment ends with its last mapping. The first returns its number, or -1.
int create_segment_at(AddressRange range);
bool map_segment_at(int segment, AddressRange range);

void unmap(AddressRange range);

// All that this process has mapped, in order.
std::vector<AddressRange> mapped_ranges();

std::size_t page_size();

// Gives shared pages back to the system. They read as zeros afterwards.
void release_pages(AddressRange range);

// These take the address of an aligned huge page. At least one of its pages must exist.
bool collapse_to_huge_page(std::uintptr_t address);
bool is_mostly_resident(std::uintptr_t address);

// A private copy of part of a shared mapping, with which a forked child leaves the original alone.
class Snapshot {
 public:
  Snapshot() = default;
  // `range` shows the part of `memory` at `contents`. An object's holes are not copied.
  Snapshot(const SharedMemory& memory, AddressRange range, const std::byte* contents);
  void replace_original();
  void discard();

 private:
  AddressRange original_;
  void* copy_ = nullptr;
};

// The pages that hold `range`, or nothing unless all of them are mapped.
AddressRange mapped_pages_around(AddressRange range);

}  // namespace cafetto::os
