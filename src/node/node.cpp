#include "node/node.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <string>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/memory.hpp"
#include "support/settings.hpp"

namespace cafetto::node {

constinit Node here;

namespace {

constexpr std::size_t largest_mapping = std::size_t{1} << 45U;
constexpr std::size_t smallest_slice = 4 * os::huge_page;

// Large mappings lie at an address equal to their size: clear of executables, libraries and
// sanitizers' shadows on 39- and 47-bit systems alike. Small ones keep clear of the C heap.
AddressRange mapping_of_size(std::size_t size) {
  return {std::max(size, std::size_t{1} << 37U), size};
}

bool try_mapping(std::size_t size) {
  if (!os::map_shared_at(here.object, here.mapping_offset, mapping_of_size(size))) return false;
  here.mapping = mapping_of_size(size);
  return true;
}

void map_largest_possible(std::size_t slices) {
  std::size_t size = std::bit_floor(std::min(largest_mapping, os::mapping_limit()));
  for (; size >= slices * smallest_slice; size /= 2) {
    if (try_mapping(size)) return;
  }
  throw std::runtime_error(
      text("no room to map the memory of ", here.size, " images; see ulimit -v and ulimit -f"));
}

void map_slices() {
  const std::size_t slices = std::bit_ceil(static_cast<std::size_t>(here.size));
  here.mapping_offset = round_up(ControlBlock::size_for(here.size), os::huge_page);
  std::size_t agreed = here.control->heap_bytes.load();
  if (agreed == 0) {
    map_largest_possible(slices);
    if (here.control->heap_bytes.compare_exchange_strong(agreed, here.mapping.size)) {
      agreed = here.mapping.size;
    } else if (agreed != here.mapping.size) {
      os::unmap(here.mapping);
    }
  }
  if (agreed != here.mapping.size && !try_mapping(agreed)) {
    throw std::runtime_error("the address at which the other images map their memory is taken");
  }
  os::grow_shared_object(here.object, here.mapping_offset + agreed);
  here.slice_bytes = agreed / slices;
}

}  // namespace

void join(int object, ControlBlock& control, int index) {
  fcntl(object, F_SETFD, FD_CLOEXEC);
  here = {.control = &control, .index = index, .size = control.image_count, .object = object};
  if (here.own_record().pid.exchange(getpid()) != 0) {
    throw std::runtime_error("each coarray program needs a cafrun of its own");
  }
  map_slices();
}

// The handle is "DESCRIPTOR:INDEX".
void join_supervised_job(const std::string& handle) {
  const std::size_t colon = handle.find(':');
  const auto object =
      static_cast<int>(parse_number(handle.substr(0, colon), job_handle_variable, 0, max_images));
  ControlBlock& control = ControlBlock::open(object);
  join(object, control,
       static_cast<int>(parse_number(handle.substr(colon + 1), job_handle_variable, 0,
                                     control.image_count - 1)));
}

void run_alone() {
  os::fill_standard_descriptors();
  const int object = os::create_shared_object();
  join(object, ControlBlock::create(object, 1), 0);
}

}  // namespace cafetto::node
