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

  [[nodiscard]] AddressRange slice(int of) const {
    return {mapping.start + static_cast<std::size_t>(of) * slice_bytes, slice_bytes};
  }
  [[nodiscard]] AddressRange coarray_region(int of) const { return region(2 * of); }
  [[nodiscard]] AddressRange heap_region(int of) const { return region(2 * of + 1); }

  // Of an address of the mapping.
  [[nodiscard]] std::size_t offset_in_object(std::uintptr_t address) const {
    return address - mapping.start + mapping_offset;
  }

  // Acquires: whatever a departed image did before is visible to one who sees it gone.
  [[nodiscard]] bool anyone_departed() const {
    return control->departures.load(std::memory_order_acquire) != 0;
  }

 private:
  // The first-level caches of AMD's processors cannot hold two lines whose addresses agree in the
  // low 28 bits, as those of a put from one region to the same place in another would. So regions
  // start at different multiples of a huge page, where there is room.
  [[nodiscard]] AddressRange region(int number) const {
    constexpr std::size_t period = 256 * mib;
    const std::size_t half = slice_bytes / 2;
    const std::size_t slack = half < 32 * period ? 0 : period;
    const auto position = static_cast<std::size_t>(number);
    const std::size_t stagger = slack == 0 ? 0 : position * 37 * 2 * mib % period;
    return {mapping.start + position * half + stagger, half - slack};
  }
};

extern constinit Node here;

// Three ways to fill in `here` and map the slices.
void join(int object, ControlBlock& control, int index);
void join_supervised_job(const std::string& handle);
void run_alone();

}  // namespace cafetto::node
