#include "diagnostics/check/history.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <set>

#include "diagnostics/check/access_log.hpp"

namespace history_test {

using namespace cafetto;
using namespace cafetto::diagnostics;
using core::Use;

using ByteSet = std::set<std::uintptr_t>;

int between(int lowest, int highest) {
  return *rc::gen::resize(100, rc::gen::inRange(lowest, highest + 1));
}

// Three dimensions of either sign, near the ends of pages.
core::Section any_section() {
  const std::uintptr_t base = 9 * page_bytes + static_cast<std::uintptr_t>(between(-100, 100));
  const int size = between(1, 9);
  core::Section section(pointer_to(base), {.bytes = static_cast<std::size_t>(size)});
  section.add(between(0, 9), std::ptrdiff_t{size} * between(-2, 2));
  section.add(between(1, 3), between(-90, 90));
  section.add(between(1, 3), between(-1, 1) * std::ptrdiff_t{page_bytes} + between(-20, 20));
  return section;
}

struct PastAccess {
  Party party;
  Clock clock;
  ByteSet bytes;
};

// Mostly at equal distances, or runs that follow one another.
void log_any_sections(AccessLog& log, PastAccess& access) {
  core::Section section = any_section();
  const bool is_run = between(0, 3) == 0;
  if (is_run) section.ndims = 0;
  const bool is_range = between(0, 1) == 0 && section.bytes() != 0;
  const int step = between(-1, 1) * between(0, 1500);
  for (int count = between(1, 4); count > 0; --count) {
    const std::size_t size = section.type.bytes;
    for (std::size_t i = 0; i < section.bytes(); ++i)
      access.bytes.insert(address_of(section.element(i / size)) + i % size);
    is_range ? log.add_range(&log, 0, access.party.use, section)
             : log.add({&log, access.party.use, own_memory}, section);
    section.base += (is_run ? static_cast<int>(size) : step) + between(0, 3) / 3;
    if (is_run) section.type.bytes += static_cast<std::size_t>(between(0, 1));
    section.dims[1].extent += between(0, 5) / 5;
  }
}

bool races_with(const PastAccess& earlier, const PastAccess& later) {
  const auto rank = static_cast<std::size_t>(earlier.party.rank);
  return earlier.clock[rank] > later.clock[rank] &&
         (is_write(earlier.party.use) || is_write(later.party.use)) &&
         !(is_atomic(earlier.party.use) && is_atomic(later.party.use));
}

TEST_CASE("the history finds the races, and the bytes, that comparing all pairs finds") {
  AccessLog log(nullptr);
  CHECK(rc::check([&] {
    History history(0, static_cast<std::size_t>(between(1, 6)));
    std::vector<Clock> clocks{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    std::vector<PastAccess> past;
    for (int step = 0; step < 12; ++step) {
      const int rank = between(0, 2);
      const int other = between(0, 2);
      if (between(0, 1) == 0) {
        join(clocks[rank], clocks[other]);
        ++clocks[other][other];
      }
      PastAccess access{{rank, static_cast<Use>(between(0, 3)), Site(between(1, 2))}, clocks[rank]};
      log_any_sections(log, access);
      Races found;
      const auto add = [&](const Accessor&, std::uint64_t page, const PageBits& bits) {
        std::array one{PageAccess{access.party, PagePart::of(page, bits)}};
        history.add(one, access.clock, found);
      };
      log.drain(add, [&](const Accessor& accessor, const Footprint& whole) {
        if (rank == 0) return history.add_owners(access.party, whole, access.clock, found);
        whole.for_each_page(std::bind_front(add, accessor));
      });

      std::map<Party, ByteSet> expected;
      for (const PastAccess& earlier : past) {
        for (const std::uintptr_t byte : earlier.bytes) {
          if (races_with(earlier, access) && access.bytes.contains(byte)) {
            expected[earlier.party].insert(byte);
          }
        }
      }
      RC_ASSERT(found.size() == expected.size());
      for (const auto& [party, bytes] : expected) {
        const Overlap& overlap = found.at({party, access.party});
        RC_ASSERT(overlap.bytes() == bytes.size());
        RC_ASSERT(overlap.lowest() == *bytes.begin());
        RC_ASSERT(overlap.highest() == *bytes.rbegin());
      }
      past.push_back(access);
    }
  }));
}

TEST_CASE("the history does not grow with the number of steps") {
  History history(0);
  Races races;
  for (std::int64_t step = 1; step <= 1000; ++step) {
    PageBits bits{};
    bits[static_cast<std::size_t>(step % 3)] = 0xFF;
    std::array one{
        PageAccess{{static_cast<int>(step % 2), Use::write, Site{1}}, PagePart::of(7, bits)}};
    history.add(one, Clock{step, step}, races);
    history.add_owners({0, Use::read, Site{2}}, {0, 99999, {}}, Clock{step, step}, races);
  }
  CHECK(races.empty());
  CHECK(history.size() == 7);
}

}  // namespace history_test
