#include "diagnostics/profile/profile.hpp"

#include <algorithm>

#include "support/arithmetic.hpp"

namespace cafetto::diagnostics {

void Timeline::extend_to(std::int64_t end) {
  for (; static_cast<std::size_t>(end >> width_bits_) >= most_bins; ++width_bits_) {
    for (Bins& bins : bins_) {
      for (std::size_t i = 0; i < most_bins; ++i) {
        bins[i] = i < most_bins / 2 ? bins[2 * i] + bins[2 * i + 1] : 0;
      }
    }
  }
}

void Timeline::add(bool waiting, std::int64_t start, std::int64_t end) {
  extend_to(end);
  while (start < end) {
    const std::int64_t bin = start >> width_bits_;
    const std::int64_t stop = std::min(end, (bin + 1) << width_bits_);
    bins_[waiting ? 1 : 0][static_cast<std::size_t>(bin)] += stop - start;
    start = stop;
  }
}

SiteTotals& Profile::site(const char* operation, const void* call_site) {
  for (std::size_t slot = address_of(call_site) * 0x9E3779B97F4A7C15 >> 40U;; ++slot) {
    SiteTotals*& entry = index_[slot % index_.size()];
    if (entry != nullptr) {
      if (entry->call_site == call_site && entry->operation == operation) return *entry;
    } else if (sites.size() + 1 < most_sites) {
      return *(entry = &sites.emplace_back(SiteTotals{operation, call_site}));
    } else {
      return sites.size() == most_sites ? sites.back()
                                        : sites.emplace_back(SiteTotals{"other", nullptr});
    }
  }
}

Traffic& Profile::traffic_with(int rank) {
  return traffic[traffic.size() + 1 < most_partners || traffic.contains(rank) ? rank
                                                                              : other_partners];
}

// `spans` is a heap with the shortest on top.
void Profile::add_span(const Span& span) {
  if (spans.size() == most_spans) {
    if (span.duration <= spans.front().duration) return;
    std::ranges::pop_heap(spans, std::greater(), &Span::duration);
    spans.pop_back();
  }
  spans.push_back(span);
  std::ranges::push_heap(spans, std::greater(), &Span::duration);
}

}  // namespace cafetto::diagnostics
