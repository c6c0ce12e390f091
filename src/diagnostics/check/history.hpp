// Who last touched each byte of one image's memory, and which new accesses race with that.
#pragma once

#include <compare>
#include <list>
#include <map>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/job/observer.hpp"
#include "diagnostics/check/clock.hpp"
#include "diagnostics/check/footprint.hpp"
#include "diagnostics/site.hpp"

namespace cafetto::diagnostics {

struct Party {
  int rank;
  core::Use use;
  Site site;
  auto operator<=>(const Party&) const = default;
};

// Some bytes of one page: the words of its PageBits from the first set bit to the last.
struct PagePart {
  static PagePart of(std::uint64_t page, const PageBits& bits);

  std::uint64_t page;
  std::size_t first_word;
  std::span<const std::uint64_t> words;
};

struct PageAccess {
  Party party;
  PagePart part;
};

struct Overlap {
  [[nodiscard]] std::uintptr_t lowest() const;
  [[nodiscard]] std::uintptr_t highest() const;
  [[nodiscard]] std::size_t bytes() const;

  std::map<std::uint64_t, PageBits> pages;  // none is empty
};

using Races = std::map<std::pair<Party, Party>, Overlap>;  // the earlier party comes first

// An access must be added before any that it precedes. A party's new access replaces its older
// ones of the same bytes, for whatever is added later and races with those races with it too. So
// the size depends on the memory and the code, not on how long the program runs.
//
// The owner's loops are most of all accesses, and can race only in the few pages that other images
// touch. So they stay footprints, and become bits only in those pages.
class History {
 public:
  explicit History(int owner, std::size_t most_footprints = 131072)
      : owner_(owner), most_footprints_(most_footprints) {}

  // All of one image, and of the segment that has this clock. They may be reordered.
  void add(std::span<PageAccess> accesses, ClockView clock, Races& races);
  void add_owners(const Party& party, const Footprint& footprint, ClockView clock, Races& races);

  [[nodiscard]] std::size_t size() const;

 private:
  struct Mark {
    [[nodiscard]] bool precedes(ClockView clock) const {
      return segment <= clock[static_cast<std::size_t>(party.rank)];
    }

    Party party;
    std::int64_t segment;
    std::size_t first_word;
    std::vector<std::uint64_t> words;
  };

  using Loop = std::pair<Party, Footprint>;
  using Loops = std::list<std::pair<Loop, std::int64_t>>;
  struct LoopHash {
    std::size_t operator()(const Loop& loop) const noexcept {
      const auto& [party, footprint] = loop;
      std::size_t hash = static_cast<std::size_t>(party.site) * 0x9E3779B97F4A7C15 + footprint.run;
      for (const auto& [count, stride] : footprint.repeats)
        hash = (hash * 8191 + count) * 31 + stride;
      return hash * 8191 + footprint.start;
    }
  };

  void add_mark(const PageAccess& access, ClockView clock, Races& races);
  void compare_with_loops(std::span<PageAccess> accesses, ClockView clock, Races& races) const;
  void compare_with_visitors(const Loop& loop, ClockView clock, Races& races);
  void turn_oldest_loop_into_marks(std::size_t images);
  static void remove_bytes(Mark& mark, const PagePart& part);
  static void add_bytes(Mark& mark, const PagePart& part);

  int owner_;
  std::size_t most_footprints_;
  std::unordered_map<std::uint64_t, std::vector<Mark>> pages_;
  std::set<std::uint64_t>
      visited_;  // has each page with a mark that the owner has not yet followed
  Loops loops_;  // with their latest segments, in that order
  std::unordered_map<Loop, Loops::iterator, LoopHash> loop_places_;
};

}  // namespace cafetto::diagnostics
