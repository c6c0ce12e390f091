#include "diagnostics/check/history.hpp"

#include <algorithm>
#include <bit>

namespace cafetto::diagnostics {
namespace {

// With more marks than this on a page, an image's access also replaces those of its other lines.
constexpr std::ptrdiff_t most_lines_apart = 24;

bool conflict(core::Use a, core::Use b) {
  return (is_write(a) || is_write(b)) && !(is_atomic(a) && is_atomic(b));
}

bool is_set(std::uint64_t word) { return word != 0; }

}  // namespace

PagePart PagePart::of(std::uint64_t page, const PageBits& bits) {
  const auto* first = std::ranges::find_if(bits, is_set);
  const auto* end = bits.end();
  while (end != first && end[-1] == 0) --end;
  return {page, static_cast<std::size_t>(first - bits.begin()), {first, end}};
}

void History::add(const Party& party, ClockView clock, const PagePart& part, Races& races) {
  std::vector<Mark>& marks = pages_[part.page];
  const std::int64_t segment = clock[static_cast<std::size_t>(party.rank)];
  const auto is_alike = [&](const Mark& mark) {
    return mark.party.rank == party.rank && mark.party.use == party.use;
  };
  const bool is_crowded = std::ranges::count_if(marks, is_alike) > most_lines_apart;
  Mark* current = nullptr;
  for (Mark& mark : marks) {
    if (mark.segment > clock[static_cast<std::size_t>(mark.party.rank)]) {
      if (conflict(mark.party.use, party.use)) find_overlap(mark, party, part, races);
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

std::size_t History::mark_count() const {
  std::size_t count = 0;
  for (const auto& [page, marks] : pages_) count += marks.size();
  return count;
}

void History::find_overlap(const Mark& mark, const Party& party, const PagePart& part,
                           Races& races) {
  const std::size_t end =
      std::min(mark.first_word + mark.words.size(), part.first_word + part.words.size());
  for (std::size_t word = std::max(mark.first_word, part.first_word); word < end; ++word) {
    const std::uint64_t both =
        mark.words[word - mark.first_word] & part.words[word - part.first_word];
    if (both == 0) continue;
    Overlap& overlap = races[{mark.party, party}];
    const std::uintptr_t address = part.page * page_bytes + word * 64;
    overlap.lowest = std::min<std::uintptr_t>(overlap.lowest, address + std::countr_zero(both));
    overlap.highest =
        std::max<std::uintptr_t>(overlap.highest, address + 63 - std::countl_zero(both));
    overlap.bytes += std::popcount(both);
  }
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
