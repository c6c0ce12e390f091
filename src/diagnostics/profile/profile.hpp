// One image's profile. Every part has a limit, so its size does not grow with the run's length.
// Times are in nanoseconds since the start.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

namespace cafetto::diagnostics {

// The totals of one operation at one place in the program.
struct SiteTotals {
  static constexpr std::size_t most_first_targets = 16;

  const char* operation;
  const void* call_site;
  bool transfers = false;
  bool waits = false;
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  std::uint64_t remote_count = 0;
  std::uint64_t network_count = 0;
  std::int64_t time = 0;
  std::int64_t time_in_long_waits = 0;
  std::int64_t least_time = INT64_MAX;    // of a statement that was timed
  std::array<std::uint64_t, 65> sizes{};  // entry n: more than 2^(n-1) bytes, and at most 2^n
  std::vector<int> first_targets;

  [[nodiscard]] bool is_waiting() const { return waits || !transfers; }
};

struct Traffic {
  std::array<std::uint64_t, 2> counts{};  // gets, puts
  std::array<std::uint64_t, 2> bytes{};
};

// The time spent in each of a fixed number of bins, which double in width when the run outgrows
// them.
class Timeline {
 public:
  static constexpr std::size_t most_bins = 512;
  using Bins = std::array<std::int64_t, most_bins>;

  void add(bool waiting, std::int64_t start, std::int64_t end);
  void extend_to(std::int64_t end);

  [[nodiscard]] std::int64_t bin_width() const { return std::int64_t{1} << width_bits_; }
  [[nodiscard]] const Bins& bins(bool waiting) const { return bins_[waiting ? 1 : 0]; }

 private:
  unsigned width_bits_ = 12;
  std::array<Bins, 2> bins_{};
};

struct Span {
  std::int64_t start;
  std::int64_t duration;
  const SiteTotals* site;
};

struct Profile {
  static constexpr std::size_t most_sites = 4096;
  static constexpr std::size_t most_partners = 4096;
  static constexpr std::size_t most_spans = 2048;
  static constexpr int other_partners = -1;

  // Past their limits, these return an entry that pools the rest.
  SiteTotals& site(const char* operation, const void* call_site);
  Traffic& traffic_with(int rank);

  // Keeps the longest.
  void add_span(const Span& span);

  std::int64_t start_unix = 0;
  std::int64_t duration = 0;
  bool ended_normally = false;
  std::deque<SiteTotals> sites;
  std::unordered_map<int, Traffic> traffic;
  Timeline timeline;
  std::vector<Span> spans;
  std::unordered_map<const void*, std::string> remarks;  // by the call that gave them

 private:
  std::array<SiteTotals*, 2 * most_sites> index_{};
};

}  // namespace cafetto::diagnostics
