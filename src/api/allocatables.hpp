// Allocatable coarrays. Each is known by its address, before which lies a header.
#pragma once

#include <memory>
#include <vector>

#include "api/type_description.hpp"
#include "core/data/coarray.hpp"
#include "core/data/static_data.hpp"

namespace cafetto::api {

struct Allocatable;

struct alignas(cache_line) CoarrayHeader {
  std::uintptr_t seal;  // the complement of the coarray's address, while it is allocated
  std::size_t bytes;
  Int first_cobound;
  Allocatable* record;
};

struct Allocatable {
  enum class Stage {
    in_use,
    marked,        // for the next cafetto_sync_for_release
    synchronized,  // no other image uses it any more
  };

  core::Coarray storage;        // with the header
  std::uint64_t number;         // rises in the order of allocation
  std::uintptr_t* descriptor;   // null if it is unknown
  const void* owner = nullptr;  // then the structure that holds it, if there is one
  std::size_t ndims = 0;
  std::vector<Int> cobounds;
  std::unique_ptr<TypeDescription> type;
  Stage stage = Stage::in_use;

  [[nodiscard]] CoarrayHeader& header() const {
    return *reinterpret_cast<CoarrayHeader*>(storage.address_on(job.rank));
  }
  [[nodiscard]] void* data() const { return &header() + 1; }
};

// Null if the coarray is not allocated, or its header is damaged.
[[gnu::always_inline]] inline const CoarrayHeader* find_header(std::uintptr_t coarray) {
  if (coarray == 0) return nullptr;
  const auto* header = pointer_to<const CoarrayHeader>(coarray - sizeof(CoarrayHeader));
  return header->seal == ~coarray ? header : nullptr;
}

// Faults instead.
const CoarrayHeader& header_of(std::uintptr_t coarray);

// Those that are components of the variable in those bytes, in the order of their allocation.
std::vector<Allocatable*> components_in(AddressRange variable);

// Has free and realloc pass coarrays here.
void start_allocatables();

// Destroys and deallocates the current team's, after it has synchronized.
void release_team_coarrays();

}  // namespace cafetto::api
