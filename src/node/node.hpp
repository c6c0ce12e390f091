// This image's place among the images of its machine. They all map one sparse object at one
// address. It holds a slice for each image: first the coarrays, then the image's own heap.
#pragma once

#include <cstddef>
#include <string>

#include "node/control_block.hpp"
#include "support/arithmetic.hpp"

namespace cafetto::node {

struct Node {
  ControlBlock* control = nullptr;
  int index = 0;  // of this image on its machine, from 0
  int size = 0;
  AddressRange mapping;
  std::size_t slice_bytes = 0;
  int object = -1;
  std::size_t mapping_offset = 0;  // in the object
  bool forked = false;             // this process is an image's child, not the image

  [[nodiscard]] ImageRecord& record(int of) const { return control->image(of); }
  [[nodiscard]] ImageRecord& own_record() const { return record(index); }

  [[nodiscard]] AddressRange coarray_region(int of) const {
    return {mapping.start + static_cast<std::size_t>(of) * slice_bytes, slice_bytes / 2};
  }
  [[nodiscard]] AddressRange heap_region(int of) const {
    return {coarray_region(of).end(), slice_bytes / 2};
  }

  // Acquires: whatever a departed image did before is visible to one who sees it gone.
  [[nodiscard]] bool anyone_departed() const {
    return control->departures.load(std::memory_order_acquire) != 0;
  }
};

extern constinit Node here;

// Three ways to fill in `here` and map the slices.
void join(int object, ControlBlock& control, int index);
void join_supervised_job(const std::string& handle);
void run_alone();

}  // namespace cafetto::node
