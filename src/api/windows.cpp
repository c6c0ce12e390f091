// Windows, through which the fast version of a loop nest loads and stores; see cafetto_api.f90.
#include <bit>
#include <cstring>
#include <forward_list>
#include <span>

#include "api/place.hpp"
#include "api/transfers.hpp"
#include "core/data/prefetch.hpp"
#include "core/data/transfer.hpp"

namespace cafetto::api {
namespace {

enum Trait : Int {
  written = 1,
  may_be_own = 2,
  may_be_copied = 4,
  speculative = 8,
  looked_up = 16
};

constexpr Int slot_count = 64;
constexpr std::size_t memory_elements = std::size_t{1} << 52U;

// Opening a window costs about as much as this many single accesses on one machine.
constexpr Int fewest_accesses = 16;

// A copy may have this many bytes for each access that it saves.
constexpr std::size_t bytes_per_near_access = 64;
constexpr std::size_t bytes_per_far_access = 32 * kib;
constexpr Int most_speculative_accesses = 32;
constexpr std::size_t most_copied_bytes = 256 * mib;  // by one nest

struct Copy {
  Place place;
  Buffer values;
  Buffer original;  // if it is written
};

// Fortran's cafetto_nest.
struct Nest {
  struct Window {
    AddressRange span;  // on its image
    int rank;
    bool is_written;
    bool is_copy;
  };

  // Stores to one would not show in the other.
  [[nodiscard]] bool conflicts_with(const Window& added) const {
    return std::any_of(windows.begin(), windows.begin() + count, [&](const Window& other) {
      return other.rank == added.rank && (other.is_copy || added.is_copy) &&
             (other.is_written || added.is_written) && other.span.start < added.span.end() &&
             added.span.start < other.span.end();
    });
  }

  std::array<Int, 3> zeros;
  std::forward_list<Copy>* copies;
  std::size_t copied_bytes;
  std::ptrdiff_t count;
  std::array<Window, 32> windows;
};
static_assert(sizeof(Nest) <= 103 * sizeof(Int));

// Widens the place's extents until a contiguous array of that shape has the section's strides.
bool pad_to_strides(Place& place) {
  std::array<Int, core::max_dims> shape = place.extent;
  std::size_t padded = 0;
  auto unit = static_cast<std::ptrdiff_t>(place.section.type.bytes);
  for (std::size_t d = 0; const core::Dim& dim : place.section) {
    if (dim.extent > 1 && d == 0 && dim.stride != unit) return false;
    if (dim.extent > 1 && d != 0) {
      if (dim.stride % unit != 0 || dim.stride / unit < shape[padded]) return false;
      shape[std::exchange(padded, d)] = dim.stride / std::exchange(unit, dim.stride);
    }
    ++d;
  }
  place.extent = shape;
  return true;
}

// The sizes of numbers and logical values are powers of two.
Int index_of(const void* address, std::size_t element_bytes) {
  const std::size_t index = address_of(address) >> std::countr_zero(element_bytes);
  return index * element_bytes == address_of(address) && index < memory_elements / 2
             ? static_cast<Int>(index)
             : 0;
}

bool is_worth_a_copy(const Nest& nest, const Place& place, const core::Section& section, Int traits,
                     Int accesses) {
  if ((traits & speculative) != 0) accesses = std::min(accesses, most_speculative_accesses);
  const std::size_t bytes_per_access = core::is_within_reach(place.rank, section.base)
                                           ? bytes_per_near_access
                                           : bytes_per_far_access;
  return (traits & may_be_copied) != 0 && place.rank != job.rank &&
         section.bytes() / bytes_per_access < static_cast<std::size_t>(accesses) &&
         nest.copied_bytes + section.bytes() <= most_copied_bytes;
}

Int copy(Nest& nest, const Place& place, const core::Section& section, bool is_written) {
  const std::size_t size = section.type.bytes;
  Copy copy{place, Buffer(section.bytes() + size)};
  std::byte* values = pointer_to(round_up(address_of(copy.values.data()), size));
  core::fetch(section.packed_at(values), place.rank, section);
  if (is_written) copy.original.write_bytes(values, section.bytes());
  if (nest.copies == nullptr) nest.copies = new std::forward_list<Copy>;
  nest.copies->push_front(std::move(copy));
  nest.copied_bytes += section.bytes();
  return index_of(values, size);
}

bool admit(Nest& nest, const Nest::Window& window, Int traits) {
  if (nest.conflicts_with(window)) return false;
  if ((traits & looked_up) == 0) nest.windows.at(static_cast<std::size_t>(nest.count++)) = window;
  return true;
}

// The common case, which short loops feel: adjacent elements that loads reach. Else returns 0.
Int open_quickly(Nest& nest, const Place& place, Int traits) {
  const core::Section& section = place.section;
  const std::size_t bytes = section.bytes();
  const std::byte* first =
      section.is_packed() ? place.find({address_of(section.base), bytes}) : nullptr;
  const Int start = first == nullptr ? 0 : index_of(first, section.type.bytes);
  const Nest::Window window{{address_of(first), bytes}, place.rank, (traits & written) != 0, false};
  return start != 0 && admit(nest, window, traits) ? start : 0;
}

[[gnu::noinline]] Int open(Nest& nest, Place& place, Int traits, Int accesses) {
  const core::Section section = place.resolved();
  const Int in_place = core::is_within_reach(place.rank, section.base)
                           ? index_of(section.base, section.type.bytes)
                           : 0;
  const bool is_copy = in_place == 0 || !pad_to_strides(place);
  const Nest::Window window{section.span(), place.rank, (traits & written) != 0, is_copy};
  if (is_copy && core::observer != nullptr) return 0;  // its addresses say nothing of their owner
  if (is_copy && !is_worth_a_copy(nest, place, section, traits, accesses)) return 0;
  if (!admit(nest, window, traits)) return 0;
  return is_copy ? copy(nest, place, section, window.is_written) : in_place;
}

}  // namespace

// An observer must hear of each access.
CAFETTO_EXPORT void cafetto_begin_nest(Nest* nest, bool* is_fast) {
  nest->zeros = {};
  nest->copies = nullptr;
  nest->copied_bytes = 0;
  nest->count = 0;
  *is_fast = core::observer == nullptr;
}

CAFETTO_EXPORT void cafetto_begin_checked_nest(Nest* nest, bool* is_fast) {
  cafetto_begin_nest(nest, is_fast);
  *is_fast = core::observer == nullptr || core::observer->wants_addresses;
}

CAFETTO_EXPORT void cafetto_end_nest(Nest* nest) {
  if (nest->copies == nullptr) return;
  const std::unique_ptr<std::forward_list<Copy>> copies(nest->copies);
  for (const auto& [place, values, original] : *copies) {
    if (original.size() == 0) continue;
    statement("put", {}, [&] {
      put_changes(place, pointer_to(round_up(address_of(values.data()), place.section.type.bytes)),
                  original.data());
    });
  }
}

CAFETTO_EXPORT void cafetto_view_memory(std::uintptr_t* holder, std::size_t element_bytes) {
  *holder = element_bytes;
}

CAFETTO_EXPORT bool cafetto_may_open(Int accesses, Int image, std::uintptr_t coarray,
                                     Int coarray_bytes) {
  if (Place near(nullptr, {}); try_to_select(near, Purpose::get, image, coarray, coarray_bytes))
    return accesses >= fewest_accesses;
  if (coarray_bytes == allocatable_size) {
    const CoarrayHeader* header = find_header(coarray);
    if (header == nullptr) return false;
    image += 1 - header->first_cobound;
  }
  const std::span<const int> ranks = core::current_team().ranks;
  if (image < 1 || image > std::ssize(ranks)) return false;
  const int rank = ranks[static_cast<std::size_t>(image - 1)];
  return accesses >= (core::is_on_node(rank) ? fewest_accesses : 2) &&
         core::state_of(rank) != core::ImageState::failed;
}

// What goes wrong here is for the accesses themselves to report, if the program makes them.
CAFETTO_EXPORT void cafetto_open_window(Nest* nest, Place* place, Int traits, Int accesses,
                                        Int* start) {
  *start = 0;
  if (place->rank == job.rank && (traits & may_be_own) == 0) return;
  *start = open_quickly(*nest, *place, traits);
  if (*start != 0) return;
  statement(place->operation(), {}, [&] {
    try {
      *start = open(*nest, *place, traits, accesses);
    } catch (const std::exception&) {
      *start = 0;
    }
  });
}

// A free slot has an image that belongs in another.
CAFETTO_EXPORT void cafetto_clear_slots(Int* slots, Int words, Int count) {
  std::fill_n(slots, words * count, 0);
  for (Int i = 0; i < count; ++i) {
    Int* slot = slots + i * words;
    slot[0] = i + 1;
    if (words > 3) slot[3] = 1;  // above the first upper bound
  }
}

// A slot keeps its first image. Trying again after twice as many misses costs little if the window
// never opens, and makes a copy once the accesses have cost as much.
CAFETTO_EXPORT void cafetto_count_miss(Int* slot, Int image, bool* is_due) {
  *is_due = false;
  if (core::was_prefetched()) return;
  if (((slot[0] ^ image) & (slot_count - 1)) != 0) slot[0] = image;
  const Int misses = slot[0] == image ? ++slot[1] : 0;
  *is_due = misses > 1 && std::has_single_bit(static_cast<std::uint64_t>(misses));
}

}  // namespace cafetto::api
