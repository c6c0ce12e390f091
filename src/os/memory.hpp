// Shared memory objects, their mappings and their pages.
#pragma once

#include <cstddef>

#include "support/arithmetic.hpp"

namespace cafetto::os {

constexpr std::size_t huge_page = 2 * mib;

// An object with no name in any file system. It is inherited across exec.
int create_shared_object();
void grow_shared_object(int object, std::size_t size);

// Maps anywhere; throws on failure.
void* map_shared(int object, std::size_t size);

// Maps at exactly `range` if that is free. The pages are left out of core dumps, which would
// otherwise have to touch every one of them.
bool map_shared_at(int object, std::size_t offset, AddressRange range);
void unmap(AddressRange range);

// Moves private pages to `copy`, zeroed memory at `offset` in `object`, and maps that in their
// place. Those beyond the first `file_bytes` hold zeros unless they have been touched.
void move_to_shared(AddressRange pages, std::size_t file_bytes, int object, std::size_t offset,
                    std::byte* copy);

std::size_t page_size();

// The largest shared mapping that resource limits leave room for.
std::size_t mapping_limit();

// Physical memory, or the control group's limit if that is lower; and the same plus swap.
std::size_t memory_size();
std::size_t memory_and_swap_size();

// Gives shared pages back to the system. They read as zeros afterwards.
void release_pages(AddressRange range);

// These take the address of an aligned huge page. At least one of its pages must exist.
bool collapse_to_huge_page(std::uintptr_t address);
bool is_mostly_resident(std::uintptr_t address);

// A private copy of part of a shared mapping, with which a forked child leaves the original alone.
class Snapshot {
 public:
  Snapshot() = default;
  // `range` lies at `offset` in `object`, and is read at `contents`. Its holes are not copied.
  Snapshot(int object, std::size_t offset, AddressRange range, const std::byte* contents);
  void replace_original();
  void discard();

 private:
  AddressRange original_;
  void* copy_ = nullptr;
};

// The pages that hold `range`, or nothing unless all of them are mapped.
AddressRange mapped_pages_around(AddressRange range);

}  // namespace cafetto::os
