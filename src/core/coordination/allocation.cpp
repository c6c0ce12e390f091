#include "core/coordination/allocation.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "core/coordination/collectives.hpp"
#include "core/coordination/survivors.hpp"
#include "core/data/direct_transfers.hpp"
#include "core/job/departures.hpp"
#include "core/job/observer.hpp"
#include "node/mapping.hpp"
#include "support/assert.hpp"

namespace cafetto::core {
namespace {

struct Agreement {
  std::size_t smallest;
  std::size_t largest;
  std::uint64_t cobounds_hash;
  bool same_cobounds;
  bool all_succeeded;
  Condition obstacle;
};

Agreement combined(const Agreement& a, const Agreement& b) {
  return {std::min(a.smallest, b.smallest),
          std::max(a.largest, b.largest),
          a.cobounds_hash,
          a.same_cobounds && b.same_cobounds && a.cobounds_hash == b.cobounds_hash,
          a.all_succeeded && b.all_succeeded,
          std::max(a.obstacle, b.obstacle)};
}

void combine_agreements(const Reduction& /*self*/, std::byte* result, const std::byte* left,
                        const std::byte* right, std::size_t /*count*/) {
  const Agreement both = combined(*reinterpret_cast<const Agreement*>(left),
                                  *reinterpret_cast<const Agreement*>(right));
  new (result) Agreement(both);
}

// Turns this image's terms into the team's. Returns the rank of a failed image, or -1.
int agree(Agreement& agreed) {
  Team& team = current_team();
  const Agreement own = agreed;
  const ElementType type{.bytes = sizeof agreed};
  if (completes([&] {
        reduce(team, Section(&agreed, type), {combine_agreements, type}, every_image,
               Purpose::allocate);
      })) {
    return -1;
  }
  agreed = own;
  int failed = -1;
  for (auto rank = team.ranks.begin(); const auto& terms : gather_from_survivors(team, own)) {
    if (terms) agreed = combined(agreed, *terms);
    if (!terms) failed = *rank;
    ++rank;
  }
  CAFETTO_ASSERT(failed >= 0);
  return failed;
}

struct Release {
  void operator()(std::byte* block) const { release_symmetric(block); }
};

}  // namespace

int allocate_among_survivors(Coarray& coarray, std::size_t bytes, const Proposal& proposal) {
  const std::size_t storage = bytes > SIZE_MAX / 2 ? bytes : bytes + proposal.header_bytes;
  std::unique_ptr<std::byte, Release> block(
      proposal.obstacle == Condition::ok ? allocate_symmetric(storage) : nullptr);
  if (block && proposal.initialize) proposal.initialize(block.get());

  if (observer != nullptr) observer->describe(text("of ", bytes, " bytes"), nullptr);
  Agreement agreed{bytes, bytes, proposal.cobounds_hash, true, block != nullptr, proposal.obstacle};
  const int failed = agree(agreed);
  if (agreed.obstacle == Condition::other)
    raise(Condition::other, "the coarray is already allocated");
  if (agreed.obstacle != Condition::ok)
    raise(agreed.obstacle, "there is not enough memory for the coarray", node::limits_in_force());
  if (agreed.smallest != agreed.largest) {
    fault("a coarray must have the same size on all images, but they ask for ", agreed.smallest,
          " and ", agreed.largest, " bytes");
  }
  if (!agreed.same_cobounds) fault("a coarray must have the same cobounds on all images");
  if (!agreed.all_succeeded) raise_no_memory(bytes);
  coarray = {.offset = offset_on(job.rank, address_of(block.release())),
             .size = proposal.header_bytes + bytes,
             .team = &current_team()};
  current_team().coarrays.insert(&coarray);
  if (job.spans_nodes && current_team().parent == nullptr) expose({coarray.offset, coarray.size});
  return failed;
}

void allocate_coarray(Coarray& coarray, std::size_t bytes, const Proposal& proposal) {
  const int failed = allocate_among_survivors(coarray, bytes, proposal);
  if (failed < 0) return;
  release_coarray(coarray);
  raise_departed(failed);
}

void require_current_team(const Coarray& coarray) {
  if (coarray.team != &current_team()) {
    fault("the coarray was allocated in another team, and only that one may deallocate it");
  }
}

void release_coarray(Coarray& coarray) {
  require_current_team(coarray);
  if (observer != nullptr) observer->forget({coarray.offset, coarray.size});
  CAFETTO_ASSERT(current_team().coarrays.contains(&coarray));
  current_team().coarrays.erase(&coarray);
  if (job.spans_nodes) withdraw({coarray.offset, coarray.size});
  release_symmetric(coarray.address_on(job.rank));
  coarray = {};
}

}  // namespace cafetto::core
