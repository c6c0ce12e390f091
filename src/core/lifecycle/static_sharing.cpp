#include "core/lifecycle/static_sharing.hpp"

#include <memory>

#include "core/coordination/collectives.hpp"
#include "core/coordination/team.hpp"
#include "core/data/coarray.hpp"
#include "core/data/direct_transfers.hpp"
#include "core/data/static_data.hpp"
#include "node/shared_malloc.hpp"
#include "node/shared_tables.hpp"
#include "os/memory.hpp"

namespace cafetto::core {

void share_static_data(const os::Segment& pages) {
  if (current_team().parent != nullptr) {
    fault("a library with coarray code cannot be loaded inside a CHANGE TEAM construct");
  }
  // A huge page can serve both mappings only if their addresses agree in the low bits.
  const std::size_t period = pages.range.size < os::huge_page ? os::page_size() : os::huge_page;
  const std::size_t offset = reserve_symmetric(pages.range.size + period);
  const auto shared_start = [&](int rank, std::uintptr_t original) {
    const std::uintptr_t first = address_of(address_at(rank, offset));
    return first + (original - first) % period;
  };
  const std::uintptr_t copy = shared_start(job.rank, pages.range.start);
  node::here.memory.adopt(pages.range, pages.file_bytes, pointer_to(copy));
  node::copy_on_fork(pages.range, pointer_to(copy));

  // Each image fills in its own entries of a table of zeros, so a sum gathers them.
  std::vector<AddressRange> all(static_cast<std::size_t>(job.size));
  all[static_cast<std::size_t>(job.rank)] = pages.range;
  const ElementType word{Category::integer, 8, 8};
  reduce(current_team(), Section::packed(all.data(), word, 2 * all.size()),
         built_in_reduction(BuiltIn::sum, word), every_image, Purpose::start);

  auto segment = std::make_unique<StaticSegment>();
  segment->own = pages.range;
  std::vector<std::uintptr_t> originals;
  std::vector<std::uintptr_t> shared;
  for (int rank = 0; const AddressRange& range : all) {
    if (range.size != pages.range.size) {
      fault("image ", rank + 1, " runs another program, or has loaded another library");
    }
    originals.push_back(range.start);
    shared.push_back(shared_start(rank++, range.start));
  }
  segment->originals = node::share_table(originals);
  segment->shared = node::share_table(shared);
  expose({offset, pages.range.size + period});
  segment->next = static_segments;
  static_segments = segment.release();
}

}  // namespace cafetto::core
