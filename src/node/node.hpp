// This image's place among the images of its machine. They all map one sparse object at one
// address. It holds a region for each image's coarrays, and after those a heap for each.
#pragma once

#include <cstddef>
#include <string>

#include "node/control_block.hpp"
#include "os/memory.hpp"
#include "support/arithmetic.hpp"

namespace cafetto::node {

struct Node {
  ControlBlock* control = nullptr;
  int index = 0;  // of this image on its machine, from 0
  int size = 0;
  AddressRange mapping;
  std::size_t coarray_bytes = 0;  // of each image's region
  std::size_t heap_bytes = 0;
  int object = -1;  // holds the control block, and usually `memory` too
  os::SharedMemory memory;
  bool maps_on_demand = false;  // see mapping.hpp
  bool forked = false;          // this process is an image's child, not the image

  [[nodiscard]] ImageRecord& record(int of) const { return control->image(of); }
  [[nodiscard]] ImageRecord& own_record() const { return record(index); }

  [[nodiscard]] AddressRange coarray_region(int of) const {
    return {mapping.start + static_cast<std::size_t>(of) * coarray_bytes, coarray_bytes};
  }
  [[nodiscard]] AddressRange heaps() const {
    return {coarray_region(size).start, static_cast<std::size_t>(size) * heap_bytes};
  }
  [[nodiscard]] AddressRange heap_region(int of) const {
    return {heaps().start + static_cast<std::size_t>(of) * heap_bytes, heap_bytes};
  }

  // Acquires: whatever a departed image did before is visible to one who sees it gone.
  [[nodiscard]] bool anyone_departed() const {
    return control->departures.load(std::memory_order_acquire) != 0;
  }
};

extern constinit Node here;

// Three ways to fill in `here` and map the memory. They wait for the other images to do the same.
void join(int object, ControlBlock& control, int index);
void join_supervised_job(const std::string& handle);
void run_alone();

}  // namespace cafetto::node
