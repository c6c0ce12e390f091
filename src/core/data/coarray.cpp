#include "core/data/coarray.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "core/coordination/collectives.hpp"
#include "core/coordination/team.hpp"
#include "core/data/static_data.hpp"
#include "core/job/observer.hpp"
#include "node/node.hpp"

namespace cafetto::core {
namespace {

node::Arena* arena = nullptr;

std::size_t offset_of(const std::byte* own_address) {
  return static_cast<std::size_t>(own_address - coarray_base(job.rank));
}

// An event has a second word, on other cache lines; see events.cpp.
std::size_t storage_bytes(std::size_t bytes, Contents contents) {
  return contents == Contents::events && bytes < SIZE_MAX / 4 ? 2 * round_up(bytes, cache_line)
                                                              : bytes;
}

[[noreturn]] void raise_no_memory(std::size_t bytes) {
  raise(Condition::no_memory, "there is not enough memory for a coarray of ", bytes, " bytes");
}

struct Agreement {
  std::size_t smallest;
  std::size_t largest;
  std::uint64_t cobounds_hash;
  bool same_cobounds;
  bool all_succeeded;
  Condition obstacle;
};

void combine_agreements(const Reduction& /*self*/, std::byte* result, const std::byte* left,
                        const std::byte* right, std::size_t /*count*/) {
  const Agreement a = *reinterpret_cast<const Agreement*>(left);
  const Agreement b = *reinterpret_cast<const Agreement*>(right);
  new (result) Agreement{std::min(a.smallest, b.smallest),
                         std::max(a.largest, b.largest),
                         a.cobounds_hash,
                         a.same_cobounds && b.same_cobounds && a.cobounds_hash == b.cobounds_hash,
                         a.all_succeeded && b.all_succeeded,
                         std::max(a.obstacle, b.obstacle)};
}

struct Release {
  void operator()(std::byte* block) const { arena->release(block); }
};

}  // namespace

void Coarray::fault_out_of_bounds(std::size_t first_byte, std::size_t bytes) const {
  const auto first = static_cast<std::ptrdiff_t>(first_byte);
  fault("the access is outside the coarray: it reaches from byte ", first, " to ",
        first + static_cast<std::ptrdiff_t>(bytes) - 1, ", and the coarray has ", size, " bytes");
}

node::Arena& start_coarray_heap() {
  own_coarray_region = node::here.coarray_region(node::here.index);
  arena = new node::Arena(own_coarray_region);
  return *arena;
}

std::size_t reserve_symmetric(std::size_t bytes) {
  const std::uintptr_t untouched = arena->used().end();
  std::byte* block = arena->allocate(bytes, node::Commit::lazily);
  if (block == nullptr) raise_no_memory(bytes);
  // Fresh memory is left alone: other images may already be using it.
  if (address_of(block) < untouched) {
    std::memset(block, 0, std::min(bytes, untouched - address_of(block)));
  }
  return offset_of(block);
}

void register_static_coarray(Coarray& coarray, std::size_t bytes, Contents contents) {
  coarray = {.offset = reserve_symmetric(storage_bytes(bytes, contents)), .size = bytes};
}

void allocate_coarray(Coarray& coarray, std::size_t bytes, Contents contents,
                      const Proposal& proposal) {
  const std::size_t storage = storage_bytes(bytes, contents) + proposal.header_bytes;
  std::unique_ptr<std::byte, Release> block(
      proposal.obstacle == Condition::ok ? arena->allocate(storage, node::Commit::early) : nullptr);
  if (block && proposal.initialize) proposal.initialize(block.get());
  if (block && contents != Contents::data) std::memset(block.get(), 0, storage);

  if (observer != nullptr) observer->describe(text("of ", bytes, " bytes"), nullptr);
  Agreement agreed{bytes, bytes, proposal.cobounds_hash, true, block != nullptr, proposal.obstacle};
  const ElementType type{.bytes = sizeof agreed};
  reduce(current_team(), Section(&agreed, type), {combine_agreements, type}, every_image,
         Purpose::allocate);
  if (agreed.obstacle == Condition::other)
    raise(Condition::other, "the coarray is already allocated");
  if (agreed.obstacle != Condition::ok)
    raise(agreed.obstacle, "there is not enough memory for the coarray");
  if (agreed.smallest != agreed.largest) {
    fault("a coarray must have the same size on all images, but they ask for ", agreed.smallest,
          " and ", agreed.largest, " bytes");
  }
  if (!agreed.same_cobounds) fault("a coarray must have the same cobounds on all images");
  if (!agreed.all_succeeded) raise_no_memory(bytes);
  coarray = {.offset = offset_of(block.release()),
             .size = proposal.header_bytes + bytes,
             .team = &current_team()};
  current_team().coarrays.insert(&coarray);
}

void require_current_team(const Coarray& coarray) {
  if (coarray.team != &current_team()) {
    fault("the coarray was allocated in another team, and only that one may deallocate it");
  }
}

void release_coarray(Coarray& coarray) {
  require_current_team(coarray);
  if (observer != nullptr) observer->forget({coarray.offset, coarray.size});
  current_team().coarrays.erase(&coarray);
  arena->release(coarray.address_on(job.rank));
  coarray = {};
}

const std::byte* enclosing_coarray(const void* address) {
  return pointer_to(arena->enclosing(address).start);
}

}  // namespace cafetto::core
