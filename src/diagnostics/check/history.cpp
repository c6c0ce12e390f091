#include "diagnostics/check/history.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace cafetto::diagnostics {
namespace {

// With more marks than this on a page, an image's access also replaces those of its other lines.
constexpr std::ptrdiff_t most_lines_apart = 24;

bool conflict(core::Use a, core::Use b) {
  return (is_write(a) || is_write(b)) && !(is_atomic(a) && is_atomic(b));
}

bool is_set(std::uint64_t word) { return word != 0; }

void find_overlap(const PageAccess& earlier, const PageAccess& later, Races& races) {
  if (!conflict(earlier.party.use, later.party.use)) return;
  const PagePart& a = earlier.part;
  const PagePart& b = later.part;
  const std::size_t end = std::min(a.first_word + a.words.size(), b.first_word + b.words.size());
  for (std::size_t word = std::max(a.first_word, b.first_word); word < end; ++word) {
    const std::uint64_t both = a.words[word - a.first_word] & b.words[word - b.first_word];
    if (both != 0) races[{earlier.party, later.party}].pages[a.page][word] |= both;
  }
}

}  // namespace

PagePart PagePart::of(std::uint64_t page, const PageBits& bits) {
  const auto* first = std::ranges::find_if(bits, is_set);
  const auto* end = bits.end();
  while (end != first && end[-1] == 0) --end;
  return {page, static_cast<std::size_t>(first - bits.begin()), {first, end}};
}

std::uintptr_t Overlap::lowest() const {
  const PagePart part = PagePart::of(pages.begin()->first, pages.begin()->second);
  return part.page * page_bytes + part.first_word * 64 + std::countr_zero(part.words.front());
}

std::uintptr_t Overlap::highest() const {
  const PagePart part = PagePart::of(pages.rbegin()->first, pages.rbegin()->second);
  return part.page * page_bytes + (part.first_word + part.words.size()) * 64 - 1 -
         std::countl_zero(part.words.back());
}

std::size_t Overlap::bytes() const {
  std::size_t count = 0;
  for (const auto& [page, bits] : pages) {
    for (const std::uint64_t word : bits) count += std::popcount(word);
  }
  return count;
}

void History::add(std::span<PageAccess> accesses, ClockView clock, Races& races) {
  for (const PageAccess& access : accesses) add_mark(access, clock, races);
  if (accesses.empty() || accesses[0].party.rank == owner_) return;
  for (const PageAccess& access : accesses) visited_.insert(access.part.page);
  compare_with_loops(accesses, clock, races);
}

void History::add_owners(const Party& party, const Footprint& footprint, ClockView clock,
                         Races& races) {
  const Loop loop{party, footprint};
  compare_with_visitors(loop, clock, races);
  const auto [place, is_new] = loop_places_.try_emplace(loop);
  if (is_new) place->second = loops_.emplace(loops_.end(), loop, 0);
  loops_.splice(loops_.end(), loops_, place->second);
  loops_.back().second = clock[static_cast<std::size_t>(owner_)];
  if (loops_.size() > most_footprints_) turn_oldest_loop_into_marks(clock.size());
}

void History::compare_with_loops(std::span<PageAccess> accesses, ClockView clock,
                                 Races& races) const {
  const auto page_of = [](const PageAccess& access) { return access.part.page; };
  std::ranges::sort(accesses, {}, page_of);
  for (const auto& [loop, segment] : loops_ | std::views::reverse) {
    if (segment <= clock[static_cast<std::size_t>(owner_)]) break;
    const auto& [party, footprint] = loop;
    const std::uint64_t last_page = footprint.last_page();
    for (auto access = std::ranges::lower_bound(accesses, footprint.first_page(), {}, page_of);
         access != accesses.end() && page_of(*access) <= last_page; ++access) {
      if (!conflict(party.use, access->party.use)) continue;
      const PageBits bits = footprint.bits_in(page_of(*access));
      find_overlap({party, {page_of(*access), 0, bits}}, *access, races);
    }
  }
}

void History::compare_with_visitors(const Loop& loop, ClockView clock, Races& races) {
  const auto& [party, footprint] = loop;
  const auto end = visited_.upper_bound(footprint.last_page());
  for (auto page = visited_.lower_bound(footprint.first_page()); page != end;) {
    bool is_followed = true;
    for (const Mark& mark : pages_[*page]) {
      if (mark.precedes(clock)) continue;
      is_followed = false;
      if (!conflict(mark.party.use, party.use)) continue;
      const PageBits bits = footprint.bits_in(*page);
      find_overlap({mark.party, {*page, mark.first_word, mark.words}}, {party, {*page, 0, bits}},
                   races);
    }
    page = is_followed ? visited_.erase(page) : std::next(page);
  }
}

void History::turn_oldest_loop_into_marks(std::size_t images) {
  const Loop& loop = loops_.front().first;
  // Its races are known. The owner's later marks do not precede this clock, and so stay whole.
  Clock clock(images, INT64_MAX);
  clock[static_cast<std::size_t>(owner_)] = loops_.front().second;
  Races with_itself;
  loop.second.for_each_page([&](std::uint64_t page, const PageBits& bits) {
    add_mark({loop.first, PagePart::of(page, bits)}, clock, with_itself);
  });
  loop_places_.erase(loop);
  loops_.pop_front();
}

void History::add_mark(const PageAccess& access, ClockView clock, Races& races) {
  const Party& party = access.party;
  const PagePart& part = access.part;
  std::vector<Mark>& marks = pages_[part.page];
  const std::int64_t segment = clock[static_cast<std::size_t>(party.rank)];
  const auto is_alike = [&](const Mark& mark) {
    return mark.party.rank == party.rank && mark.party.use == party.use;
  };
  const bool is_crowded = std::ranges::count_if(marks, is_alike) > most_lines_apart;
  Mark* current = nullptr;
  for (Mark& mark : marks) {
    if (!mark.precedes(clock)) {
      find_overlap({mark.party, {part.page, mark.first_word, mark.words}}, access, races);
    } else if (mark.party == party && current == nullptr &&
               (mark.segment == segment || (mark.first_word == part.first_word &&
                                            std::ranges::equal(mark.words, part.words)))) {
      current = &mark;
    } else if (mark.party == party || (is_crowded && is_alike(mark))) {
      remove_bytes(mark, part);
    }
  }
  if (current == nullptr) current = &marks.emplace_back(Mark{party, segment, part.first_word, {}});
  current->segment = segment;
  add_bytes(*current, part);
  std::erase_if(marks, [](const Mark& mark) { return mark.words.empty(); });
}

std::size_t History::size() const {
  std::size_t count = loops_.size();
  for (const auto& [page, marks] : pages_) count += marks.size();
  return count;
}

void History::remove_bytes(Mark& mark, const PagePart& part) {
  std::vector<std::uint64_t>& words = mark.words;
  const std::size_t first = std::max(mark.first_word, part.first_word);
  const std::size_t end =
      std::min(mark.first_word + words.size(), part.first_word + part.words.size());
  if (first >= end) return;
  for (std::size_t word = first; word < end; ++word) {
    words[word - mark.first_word] &= ~part.words[word - part.first_word];
  }
  while (!words.empty() && words.back() == 0) words.pop_back();
  const auto kept = std::ranges::find_if(words, is_set);
  mark.first_word += static_cast<std::size_t>(kept - words.begin());
  words.erase(words.begin(), kept);
}

void History::add_bytes(Mark& mark, const PagePart& part) {
  std::vector<std::uint64_t>& words = mark.words;
  if (part.first_word < mark.first_word) {
    words.insert(words.begin(), mark.first_word - part.first_word, 0);
    mark.first_word = part.first_word;
  }
  const std::size_t start = part.first_word - mark.first_word;
  words.resize(std::max(words.size(), start + part.words.size()));
  for (std::size_t i = 0; i < part.words.size(); ++i) words[start + i] |= part.words[i];
}

}  // namespace cafetto::diagnostics
