#include "core/data/prefetch.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>

#include "core/data/copy.hpp"
#include "core/data/network_sections.hpp"
#include "network/bulk.hpp"

namespace cafetto::core {
namespace {

constexpr std::size_t most_prefetched_bytes = 16 * mib;
constexpr std::size_t most_prefetched_sections = 1024;

// An element costs about as much as this many bytes of a copy of its array, which the loop makes
// instead if it finds nothing here. A few are worth it anyway, since that copy takes round trips.
constexpr std::size_t bytes_per_prefetched_element = 200;
constexpr std::size_t elements_always_prefetched = 512;
constexpr std::size_t presumed_array_bytes = mib;  // at least, where the size is not known

// A statement may make its gets in another order than it has named them.
constexpr std::size_t reordering_distance = 8;

struct Arrival {
  Arrival(int rank, const Section& far)
      : values(far.bytes()), packed(far.packed_at(values.data())), get(packed, rank, far) {}

  Buffer values;
  Section packed;
  StartedGet get;
};

struct PrefetchedSection {
  int rank;
  Section far;
  std::unique_ptr<Arrival> arrival;
};

// Of one size, on one image.
struct PrefetchedElements {
  std::vector<std::ptrdiff_t> addresses;
  std::ptrdiff_t lowest = PTRDIFF_MAX;
  std::ptrdiff_t highest = 0;
  std::unique_ptr<Arrival> arrival;  // null until they have been requested
  std::size_t next = 0;
};

struct Prefetches {
  std::deque<PrefetchedSection> sections;
  std::map<std::pair<int, std::size_t>, PrefetchedElements> elements;  // by rank and size
  std::size_t bytes = 0;
  bool has_served = false;
};

thread_local Prefetches prefetches;

bool is_same_section(const Section& a, const Section& b) {
  const auto is_same = [](const Dim& x, const Dim& y) {
    return x.extent == y.extent && x.stride == y.stride && x.offsets == y.offsets;
  };
  return a.base == b.base && a.type.bytes == b.type.bytes && std::ranges::equal(a, b, is_same);
}

bool take_section(const Section& to, int rank, const Section& far) {
  std::deque<PrefetchedSection>& sections = prefetches.sections;
  const auto found = std::ranges::find_if(sections, [&](const PrefetchedSection& each) {
    return each.rank == rank && is_same_section(each.far, far);
  });
  if (found == sections.end()) return false;
  const std::unique_ptr<Arrival> arrival = std::move(found->arrival);
  sections.erase(found);
  arrival->get.finish();
  unpack(to, 0, to.count(), arrival->values.data());
  return true;
}

bool take_element(std::byte* to, PrefetchedElements& elements, const Section& far) {
  if (!elements.arrival) return false;
  const std::vector<std::ptrdiff_t>& addresses = elements.addresses;
  const std::size_t first = elements.next - std::min(elements.next, reordering_distance);
  const std::size_t end = std::min(elements.next + reordering_distance, addresses.size());
  const auto is_at = [&](std::size_t index) {
    return index < end && std::cmp_equal(addresses[index], address_of(far.base));
  };
  std::size_t index = elements.next;
  if (!is_at(index)) {
    for (index = first; index < end && !is_at(index);) ++index;
    if (index == end) return false;
  }
  ++elements.next;
  elements.arrival->get.finish();
  move_bytes(to, elements.arrival->values.data() + index * far.type.bytes, far.type.bytes);
  return true;
}

}  // namespace

void begin_prefetch() { ++prefetch_depth; }

bool prefetch(int rank, const Section& far, std::size_t array_bytes) {
  Prefetches& all = prefetches;
  const std::size_t bytes = far.bytes();
  const auto has_vector = [](const Dim& dim) { return dim.offsets != nullptr; };
  if (bytes == 0 || bytes >= network::smallest_bulk || std::ranges::any_of(far, has_vector))
    return true;
  if (far.ndims != 0) {
    all.bytes += bytes;
    all.sections.push_back({rank, far, std::make_unique<Arrival>(rank, far)});
    return all.bytes < most_prefetched_bytes && all.sections.size() < most_prefetched_sections;
  }
  PrefetchedElements& elements = all.elements[{rank, bytes}];
  if (elements.arrival) return false;  // it belongs to the statements that have called this code
  const auto address = static_cast<std::ptrdiff_t>(address_of(far.base));
  elements.addresses.push_back(address);
  elements.lowest = std::min(elements.lowest, address);
  elements.highest = std::max(elements.highest, address);
  all.bytes += bytes + sizeof address;
  const std::size_t count = elements.addresses.size();
  const auto span = static_cast<std::size_t>(elements.highest - elements.lowest);
  if (count <= elements_always_prefetched ||
      count * bytes_per_prefetched_element <=
          (array_bytes != 0 ? array_bytes : std::max(span, presumed_array_bytes))) {
    return all.bytes < most_prefetched_bytes;
  }
  std::erase_if(all.elements, [](const auto& entry) { return !entry.second.arrival; });
  return false;
}

void request_prefetched_elements() {
  for (auto& [key, elements] : prefetches.elements) {
    if (elements.arrival) continue;
    const std::ptrdiff_t origin = elements.addresses[0];
    std::vector<std::ptrdiff_t> offsets = elements.addresses;
    for (std::ptrdiff_t& offset : offsets) offset -= origin;
    Section far(pointer_to(static_cast<std::uintptr_t>(origin)), {.bytes = key.second});
    far.add(std::ssize(offsets), 0, offsets.data());
    elements.arrival = std::make_unique<Arrival>(key.first, far);
  }
}

void end_prefetch() {
  if (--prefetch_depth == 0) prefetches = {};
}

bool take_prefetched(const Section& to, int rank, const Section& far) {
  Prefetches& all = prefetches;
  all.has_served = false;
  if (far.ndims != 0) return all.has_served = take_section(to, rank, far);
  const auto elements = all.elements.find({rank, far.type.bytes});
  return all.has_served =
             elements != all.elements.end() && take_element(to.element(0), elements->second, far);
}

bool was_prefetched() { return prefetch_depth != 0 && std::exchange(prefetches.has_served, false); }

}  // namespace cafetto::core
