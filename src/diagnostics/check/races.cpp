#include "diagnostics/check/races.hpp"

#include <map>
#include <set>

#include "core/data/coarray.hpp"
#include "core/data/static_data.hpp"
#include "core/job/remote.hpp"
#include "diagnostics/check/checker.hpp"
#include "diagnostics/check/findings.hpp"
#include "diagnostics/check/history.hpp"
#include "diagnostics/check/reach.hpp"

namespace cafetto::diagnostics {
namespace {

using core::job;

struct Owner {
  std::mutex mutex;
  History history{job.rank};
  std::set<std::pair<Site, Site>> reported;
  std::map<std::size_t, std::size_t> coarray_sizes;  // by offset
};

Owner& owner() {
  static auto* const instance = new Owner;
  return *instance;
}

struct EntryHeader {
  Party party;
  std::uint64_t page;
  std::uint32_t first_word;
  std::uint32_t word_count;
};

std::string party_text(const Party& party) {
  constexpr std::array verbs{"reads", "writes", "atomically reads", "atomically writes"};
  return text("  image ", party.rank + 1, " ", verbs[static_cast<std::size_t>(party.use)], " at ",
              place_text(party.site), "\n");
}

// 0 if the address is in no coarray that is known.
std::uintptr_t coarray_start(std::uintptr_t address) {
  for (const auto& [offset, size] : owner().coarray_sizes) {
    const AddressRange coarray{address_of(core::address_at(job.rank, offset)), size};
    if (coarray.contains(pointer_to(address))) return coarray.start;
  }
  const bool is_allocated =
      node::here.coarray_region(node::here.index).contains(pointer_to(address)) &&
      !core::is_static_copy(address);
  return is_allocated ? address_of(core::enclosing_coarray(pointer_to(address))) : 0;
}

std::string bytes_text(const Overlap& overlap) {
  if (overlap.lowest() >= first_association_address)
    return text("the allocation or association of a component on image ", job.rank + 1);
  const std::uintptr_t start = coarray_start(overlap.lowest());
  const std::string count = text(overlap.bytes(), overlap.bytes() == 1 ? " byte" : " bytes");
  if (start == 0) {
    const char* others = core::is_static_copy(overlap.lowest())
                             ? ", a pointer's target or a saved coarray"
                             : " or a pointer's target";
    return text(count, " of a component", others, " on image ", job.rank + 1);
  }
  return text(count, " of a coarray on image ", job.rank + 1, ", from offset ",
              overlap.lowest() - start, " to ", overlap.highest() - start);
}

// The caller holds the owner's mutex.
std::vector<Finding> new_findings(const Races& races) {
  std::vector<Finding> findings;
  for (const auto& [parties, overlap] : races) {
    const auto& [first, second] = parties;
    if (!owner().reported.insert(std::minmax(first.site, second.site)).second) continue;
    const auto [low, high] = std::minmax(place_text(first.site), place_text(second.site));
    const bool has_lines = has_source_line(first.site) && has_source_line(second.site);
    findings.push_back({text("race ", low, " ", high),
                        text("data race on ", bytes_text(overlap), "\n", party_text(first),
                             party_text(second), "  and no synchronization orders the two",
                             has_lines ? "" : "; compile with -g to see source lines")});
  }
  return findings;
}

// A window lets the program load and store in the memory of the other images on its machine.
int owner_of(std::uintptr_t address) {
  const node::Node& here = node::here;
  if (!here.mapping.contains(pointer_to(address))) return job.rank;
  static const auto* const ranks = [] {
    auto* by_index = new std::vector<int>(static_cast<std::size_t>(node::here.size));
    for (int rank = 0; rank < job.size; ++rank) {
      if (core::is_on_node(rank))
        (*by_index)[static_cast<std::size_t>(job.node_indices[rank])] = rank;
    }
    return by_index;
  }();
  const std::size_t index = address < here.heaps().start
                                ? (address - here.mapping.start) / here.coarray_bytes
                                : (address - here.heaps().start) / here.heap_bytes;
  return index < ranks->size() ? (*ranks)[index] : job.rank;
}

void check_at_owner(int caller, Reader& arguments, Buffer& results) {
  const ClockView clock = read_clock(arguments);
  require_in_message(std::cmp_equal(clock.size(), job.size), "its clock is not of this job");
  const std::scoped_lock lock(owner().mutex);
  std::vector<PageAccess> accesses;
  while (!arguments.at_end()) {
    const auto entry = arguments.read<EntryHeader>();
    const auto words = arguments.read_array<std::uint64_t>(entry.word_count);
    require_in_message(entry.party.rank == caller && entry.party.use <= core::Use::atomic_write &&
                           entry.first_word + words.size() <= std::tuple_size_v<PageBits>,
                       "it describes no access of its sender");
    // Static data has two addresses.
    const std::uint64_t page = core::shared_address(job.rank, entry.page * page_bytes) / page_bytes;
    // The coarray that led there may be of a file that was compiled without --check.
    const std::uintptr_t address = page * page_bytes;
    if (caller != job.rank && address < first_association_address && !is_reachable(address))
      reach_all_memory();
    accesses.push_back({entry.party, {page, entry.first_word, words}});
  }
  Races races;
  owner().history.add(accesses, clock, races);
  for (const Finding& finding : new_findings(races)) finding.write_to(results);
}

std::vector<Finding> check_own_loops(std::span<std::pair<Party, Footprint>> loops,
                                     ClockView clock) {
  const std::scoped_lock lock(owner().mutex);
  Races races;
  for (auto& [party, footprint] : loops) {
    footprint.start = core::shared_address(job.rank, footprint.start);
    owner().history.add_owners(party, footprint, clock, races);
  }
  return new_findings(races);
}

// Callers take turns.
Party party_of(const Accessor& accessor) {
  static auto* const sites = new std::unordered_map<const void*, Site>;
  const auto [site, is_new] = sites->try_emplace(accessor.instruction);
  if (is_new) site->second = site_of(accessor.instruction);
  return {job.rank, accessor.use, site->second};
}

int owner_of(const Accessor& accessor, std::uint64_t page) {
  return accessor.owner == own_memory ? owner_of(page * page_bytes) : accessor.owner;
}

// A progression may lead from one variable to any other, which need not be mapped alike.
bool is_all_own(const Accessor& accessor, const Footprint& footprint) {
  const AddressRange pages{footprint.first_page() * page_bytes,
                           (footprint.last_page() + 1 - footprint.first_page()) * page_bytes};
  const node::Node& here = node::here;
  if (accessor.owner != own_memory) return false;
  if (here.coarray_region(here.index).covers(pages) || here.heap_region(here.index).covers(pages))
    return true;
  const auto overlaps = [&](AddressRange range) {
    return range.start < pages.end() && pages.start < range.end();
  };
  for (const core::StaticSegment* each = core::static_segments; each != nullptr;
       each = each->next) {
    if (overlaps(each->own)) return each->own.covers(pages);
  }
  return !overlaps(here.mapping);
}

}  // namespace

void check_accesses(std::span<AccessLog* const> logs, ClockView clock) {
  std::map<int, core::RemoteCall> calls;
  const auto add = [&](const Accessor& accessor, std::uint64_t page, const PageBits& bits) {
    const PagePart part = PagePart::of(page, bits);
    const auto [call, is_first] = calls.try_emplace(owner_of(accessor, page), check_at_owner);
    Buffer& message = call->second.arguments();
    if (is_first) write_clock(message, clock);
    message.write(EntryHeader{party_of(accessor), page, static_cast<std::uint32_t>(part.first_word),
                              static_cast<std::uint32_t>(part.words.size())});
    message.write_bytes(part.words.data(), part.words.size_bytes());
  };
  std::vector<std::pair<Party, Footprint>> own_loops;
  const auto add_whole = [&](const Accessor& accessor, const Footprint& footprint) {
    if (is_all_own(accessor, footprint)) {
      own_loops.emplace_back(party_of(accessor), footprint);
    } else {
      footprint.for_each_page(std::bind_front(add, accessor));
    }
  };
  for (AccessLog* log : logs) log->drain(add, add_whole);
  for (const Finding& finding : check_own_loops(own_loops, clock)) report(finding);
  for (auto& [rank, call] : calls) {
    for (Reader results = call_unless_gone(call, rank); !results.at_end();) {
      report(Finding::read_from(results));
    }
  }
}

void tell_owner_of_coarray(int rank, AddressRange offsets) {
  core::RemoteCall call([](int /*caller*/, Reader& arguments, Buffer& /*results*/) {
    const auto coarray = arguments.read<AddressRange>();
    const std::scoped_lock lock(owner().mutex);
    std::size_t& size = owner().coarray_sizes[coarray.start];
    size = std::max(size, coarray.size);
  });
  call.arguments().write(offsets);
  call_unless_gone(call, rank);
}

void forget_coarrays(AddressRange offsets) {
  const std::scoped_lock lock(owner().mutex);
  auto& sizes = owner().coarray_sizes;
  sizes.erase(sizes.lower_bound(offsets.start), sizes.lower_bound(offsets.end()));
}

}  // namespace cafetto::diagnostics
