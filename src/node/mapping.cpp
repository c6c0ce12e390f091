#include "node/mapping.hpp"

#include <algorithm>
#include <bit>
#include <mutex>
#include <stdexcept>

#include "node/node.hpp"
#include "os/limits.hpp"
#include "os/valgrind.hpp"
#include "support/assert.hpp"
#include "support/text.hpp"

namespace cafetto::node {
namespace {

using namespace std::chrono_literals;
using os::huge_page;

constexpr std::size_t largest_mapping = std::size_t{1} << 45U;
constexpr std::size_t smallest_heap = 3 * huge_page;
constexpr std::size_t heap_under_valgrind = 7 * huge_page;  // its search for leaks reads all of it

// What an image may ask of the mapping.
enum Need : std::uint32_t {
  thrift = 1,  // a limit binds, so the heaps get only an eighth; what does not fit there is private
  mapping_on_demand = 2,
  small_heaps = 4,
  segment = 8,
};

// The places that the mapping may take, the best first: from 32 TiB at 32 or 64 TiB down to 4 GiB.
constexpr unsigned place_count = 28;

AddressRange place_numbered(unsigned number) {
  const std::size_t size = largest_mapping >> number / 2;
  return {size * (1 + number % 2), size};
}

std::uint32_t places_taken_by(const std::vector<AddressRange>& mapped) {
  std::uint32_t taken = 0;
  for (unsigned number = 0; number < place_count; ++number) {
    const AddressRange place = place_numbered(number);
    const auto overlaps = [&](AddressRange range) {
      return range.start < place.end() && place.start < range.end();
    };
    // The last mapping is the stack, above which there may be no addresses.
    const bool exists = mapped.empty() || place.end() <= mapped.back().end();
    if (!exists || std::ranges::any_of(mapped, overlaps)) taken |= 1U << number;
  }
  return taken;
}

struct Request {
  std::size_t bytes = largest_mapping;
  std::uint32_t needs = 0;
};

std::size_t control_bytes() { return round_up(ControlBlock::size_for(here.size), huge_page); }

std::size_t left_of(std::size_t limit, std::size_t used) { return limit - std::min(limit, used); }

Request own_request(const std::vector<AddressRange>& mapped) {
  Request request;
  if (os::runs_under_valgrind()) request.needs = mapping_on_demand | small_heaps;

  std::size_t used = 16 * mib;  // for what is mapped from now until we do
  for (const AddressRange& range : mapped) used += range.size;
  const std::size_t addresses = left_of(os::address_space_limit(), used);
  if (addresses < largest_mapping / 4) {
    request = {addresses, request.needs | thrift | mapping_on_demand};
  } else {
    request.bytes = std::min(request.bytes, addresses / 2);
  }

  const std::size_t file = left_of(os::file_size_limit(), control_bytes());
  if (file >= request.bytes) return request;
  // A segment is no file. But strict overcommit charges for all of it at once, and Valgrind cannot
  // map its pages twice.
  const bool wants_segment = file / 2 / static_cast<std::size_t>(here.size) < os::memory_size() &&
                             os::segment_size_limit() > file && !os::overcommit_is_strict() &&
                             !os::runs_under_valgrind();
  const std::size_t room = wants_segment ? os::segment_size_limit() : file;
  if (wants_segment) request.needs |= segment;
  if (room < request.bytes) request = {room, request.needs | thrift};
  return request;
}

void cast_vote(MappingVote& vote) {
  const std::vector<AddressRange> mapped = os::mapped_ranges();
  const Request request = own_request(mapped);
  vote.taken_places |= places_taken_by(mapped);
  vote.needs |= request.needs;
  const std::size_t given_up = largest_mapping - request.bytes;
  for (std::size_t most = 0; most < given_up;) {
    if (vote.bytes_given_up.compare_exchange_weak(most, given_up)) break;
  }
  here.own_record().has_voted = true;
  if (++vote.votes == here.size) vote.voters.wake_after_seq_cst_write();
}

bool all_have_voted(const MappingVote& vote) {
  if (vote.votes == here.size || vote.outcome != 0) return true;
  if (!here.anyone_departed()) return false;
  for (int index = 0; index < here.size; ++index) {
    const ImageRecord& image = here.record(index);
    if (!image.has_voted && image.state == ImageState::running) return false;
  }
  return true;
}

struct Outcome {
  std::uint32_t huge_pages;
  std::uint16_t needs;
  std::uint8_t place;
  bool is_known = true;
};

Outcome agree(MappingVote& vote) {
  cast_vote(vote);
  while (!all_have_voted(vote)) {
    const std::uint32_t ticket = vote.voters.prepare_to_wait();
    if (!all_have_voted(vote)) vote.voters.sleep(ticket, 100ms);  // a departure does not wake it
  }
  const Outcome counted{
      static_cast<std::uint32_t>((largest_mapping - vote.bytes_given_up) / huge_page),
      static_cast<std::uint16_t>(vote.needs),
      static_cast<std::uint8_t>(std::countr_one(vote.taken_places.load()))};
  // An image that was given up for gone may vote late, so only the first count holds.
  std::uint64_t none = 0;
  vote.outcome.compare_exchange_strong(none, std::bit_cast<std::uint64_t>(counted));
  return std::bit_cast<Outcome>(vote.outcome.load());
}

// The first-level caches of AMD's processors cannot hold two lines whose addresses agree in the low
// 28 bits, as those of a put from one region to the same place in another would. So a region is an
// odd number of huge pages, and if there is room, one that spreads the regions over those bits.
std::size_t region_size_within(std::size_t bytes) {
  constexpr std::size_t period = 256 * mib;
  if (bytes >= 32 * period) return (bytes / period - 1) * period + 37 * huge_page;
  return bytes < huge_page ? 0 : ((bytes / huge_page - 1) | 1U) * huge_page;
}

void lay_out(const Outcome& outcome) {
  if (outcome.place >= place_count) {
    throw std::runtime_error("the images have no 4 GiB of free addresses in common");
  }
  const AddressRange place = place_numbered(outcome.place);
  const auto images = static_cast<std::size_t>(here.size);
  const std::size_t share = std::min(place.size, outcome.huge_pages * huge_page) / images;
  std::size_t heap = share / ((outcome.needs & thrift) != 0 ? 8 : 2);
  if ((outcome.needs & small_heaps) != 0) heap = std::min(heap, heap_under_valgrind);
  here.heap_bytes = region_size_within(std::max(heap, smallest_heap));
  here.coarray_bytes = region_size_within(left_of(share, here.heap_bytes));
  if (here.coarray_bytes == 0) {
    throw std::runtime_error(
        text("no room for the memory of ", images, " images", limits_in_force()));
  }
  here.maps_on_demand = (outcome.needs & mapping_on_demand) != 0;
  // The kernel puts a new mapping next to the old ones. So in the middle of the place, it leaves
  // alone the parts that are mapped on demand.
  const std::size_t size = images * (here.coarray_bytes + here.heap_bytes);
  here.mapping = {place.start + (place.size - size) / 2 / gib * gib, size};
  CAFETTO_ASSERT(place.covers(here.mapping) && here.heaps().end() == here.mapping.end());
}

// Of each coarray region, if they are mapped on demand.
constinit std::size_t mapped_coarray_bytes = 0;
constinit std::mutex mapped_coarrays_mutex;

AddressRange coarrays_between(int index, std::size_t from, std::size_t to) {
  return {here.coarray_region(index).start + from, to - from};
}

bool resize_mapped_coarrays(std::size_t bytes) {
  CAFETTO_ASSERT(bytes % huge_page == 0 && bytes != 0 && bytes <= here.coarray_bytes);
  const std::size_t mapped = mapped_coarray_bytes;
  for (int index = 0; index < here.size && bytes != mapped; ++index) {
    if (bytes < mapped) {
      os::unmap(coarrays_between(index, bytes, mapped));
    } else if (!here.memory.map(coarrays_between(index, mapped, bytes))) {
      while (index-- > 0) os::unmap(coarrays_between(index, mapped, bytes));
      return false;
    }
  }
  mapped_coarray_bytes = bytes;
  return true;
}

bool map_file() {
  here.memory = {.file = here.object, .origin = here.mapping.start - control_bytes()};
  os::grow_shared_object(here.object, control_bytes() + here.mapping.size);
  if (!here.maps_on_demand) return here.memory.map(here.mapping);
  return here.memory.map(here.heaps()) && resize_mapped_coarrays(huge_page);
}

bool map_segment(std::atomic<int>& segment_plus_one) {
  if (segment_plus_one == 0) {
    const int own = os::create_segment_at(here.mapping);
    if (own < 0) return false;
    if (int none = 0; segment_plus_one.compare_exchange_strong(none, own + 1)) return true;
    os::unmap(here.mapping);
  }
  return os::map_segment_at(segment_plus_one - 1, here.mapping);
}

}  // namespace

void map_images() {
  MappingVote& vote = here.control->mapping_vote;
  const Outcome outcome = agree(vote);
  lay_out(outcome);
  const bool is_segment = (outcome.needs & segment) != 0;
  if (!(is_segment ? map_segment(vote.segment_plus_one) : map_file())) {
    throw std::runtime_error(text("cannot map the images' memory", limits_in_force()));
  }
  if (is_segment && here.maps_on_demand) {
    mapped_coarray_bytes = here.coarray_bytes;
    resize_mapped_coarrays(huge_page);
  }
}

bool map_coarrays(std::size_t bytes) {
  CAFETTO_ASSERT(here.maps_on_demand);
  const std::scoped_lock lock(mapped_coarrays_mutex);
  return resize_mapped_coarrays(std::max(bytes, huge_page));
}

bool map_coarrays_up_to(const void* address) {
  if (!here.maps_on_demand || here.forked) return false;
  if (!here.mapping.contains(address) || here.heaps().contains(address)) return false;
  const std::size_t offset = (address_of(address) - here.mapping.start) % here.coarray_bytes;
  const std::scoped_lock lock(mapped_coarrays_mutex);
  if (offset >= mapped_coarray_bytes)
    return resize_mapped_coarrays(round_up(offset + 1, huge_page));
  // Another thread has just mapped it, unless the fault comes again.
  static constinit const void* last_retried = nullptr;
  return std::exchange(last_retried, address) != address;
}

std::vector<AddressRange> mapped_parts() {
  if (!here.maps_on_demand) return {here.mapping};
  const std::scoped_lock lock(mapped_coarrays_mutex);
  std::vector<AddressRange> parts{here.heaps()};
  for (int index = 0; index < here.size; ++index) {
    parts.push_back(coarrays_between(index, 0, mapped_coarray_bytes));
  }
  return parts;
}

std::string limits_in_force() {
  std::string list;
  const auto add = [&](const auto&... parts) {
    list += text(list.empty() ? " under " : " and ", parts...);
  };
  if (const std::size_t limit = os::address_space_limit(); limit != os::unlimited) {
    add("ulimit -v (", limit / mib, " MiB",
        here.size > 1 ? text(", for the coarrays of ", here.size, " images together") : "", ")");
  }
  const bool has_segment = (here.control->mapping_vote.needs & segment) != 0;
  if (const std::size_t limit = os::file_size_limit(); limit != os::unlimited && !has_segment) {
    add("ulimit -f (", limit / kib, " KiB)");
  }
  if (has_segment && os::segment_size_limit() < largest_mapping) {
    add("kernel.shmmax and kernel.shmall, which apply because of ulimit -f");
  }
  if (os::group_limits_memory()) {
    add("the control group's limit (", os::memory_size() / mib, " MiB)");
  }
  if (os::overcommit_is_strict()) add("strict overcommit (vm.overcommit_memory = 2)");
  return list;
}

}  // namespace cafetto::node
