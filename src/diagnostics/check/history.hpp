// Who last touched each byte of one image's memory, and which new accesses race with that.
#pragma once

#include <compare>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/job/observer.hpp"
#include "diagnostics/check/clock.hpp"
#include "diagnostics/check/log_table.hpp"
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

struct Overlap {
  std::uintptr_t lowest = UINTPTR_MAX;
  std::uintptr_t highest = 0;
  std::size_t bytes = 0;
};

using Races = std::map<std::pair<Party, Party>, Overlap>;  // the earlier party comes first

// An access must be added before any that it precedes. A party's new access replaces its older
// ones of the same bytes, for whatever is added later and races with those races with it too. So
// the size depends on the memory and the code, not on how long the program runs.
class History {
 public:
  void add(const Party& party, ClockView clock, const PagePart& part, Races& races);

  [[nodiscard]] std::size_t mark_count() const;

 private:
  struct Mark {
    Party party;
    std::int64_t segment;
    std::size_t first_word;
    std::vector<std::uint64_t> words;
  };

  static void find_overlap(const Mark& mark, const Party& party, const PagePart& part,
                           Races& races);
  static void remove_bytes(Mark& mark, const PagePart& part);
  static void add_bytes(Mark& mark, const PagePart& part);

  std::unordered_map<std::uint64_t, std::vector<Mark>> pages_;
};

}  // namespace cafetto::diagnostics
