#include "diagnostics/profile/profiler.hpp"

#include <bit>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "core/job/job.hpp"
#include "diagnostics/profile/biased_lock.hpp"
#include "diagnostics/profile/profile_file.hpp"
#include "node/ending.hpp"
#include "node/wait.hpp"
#include "os/error.hpp"
#include "os/signals.hpp"

namespace cafetto::diagnostics {
namespace {

using core::job;

// Reading the clock costs more than a small transfer or a short wait. So where a site's statements
// have proved short, one in so many is timed and stands for the others. The number is prime, so
// that it does not keep step with a loop. Long waits read the clock anyway, and all of them count.
constexpr std::uint32_t sampling_interval = 31;
constexpr std::uint64_t calls_before_sampling = 64;
constexpr std::uint64_t short_statement_ns = 3000;
constexpr std::int64_t longest_typical_ns = 50'000;  // a longer sample stands only for itself

struct Transfer {
  int rank;
  bool writes;
  std::size_t bytes;
};

// What a thread remembers of a site, so that a statement can begin without the lock.
struct RecentSite {
  const void* call_site;
  SiteTotals* totals;
  std::uint32_t weight;  // how many calls the next timed one stands for
  std::uint32_t calls_until_timed;
};

// The statement that a thread is in.
struct Running {
  int depth;
  bool is_timed;
  bool synchronizes;
  bool waits;
  std::uint8_t transfer_count;
  std::size_t collective_bytes;
  RecentSite* site;
  std::int64_t start;
  std::array<Transfer, 2> transfers;
  std::array<RecentSite, 256>* recent_sites;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local Running running{};

class Profiler final : public core::Observer {
 public:
  explicit Profiler(std::filesystem::path folder) : Observer(false), folder_(std::move(folder)) {
    profile_.start_unix =
        std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  }

  void begin_statement(const char* operation, const void* call_site) override {
    if (running.depth++ != 0) return;
    running.synchronizes = running.waits = false;
    running.transfer_count = 0;
    running.collective_bytes = 0;
    running.site = recent_site(operation, call_site);
    running.is_timed = running.site != nullptr && --running.site->calls_until_timed == 0;
    node::long_wait_since = {};
    if (!running.is_timed) return;
    running.site->calls_until_timed = UINT32_MAX;  // stays so for an inquiry, such as THIS_IMAGE
    running.start = now();
  }

  void end_statement() override {
    if (--running.depth != 0 || !has_work_to_record()) return;
    const std::int64_t end = needs_end_time() ? now() : 0;
    const std::scoped_lock lock(lock_);
    record(end);
  }

  void transfer(int rank, core::Use use, std::size_t bytes) override {
    if (running.depth != 1 || running.transfer_count == running.transfers.size()) return;
    running.transfers[running.transfer_count++] = {rank, is_write(use), bytes};
  }

  void end_segment() override { running.synchronizes = true; }

  void acquire(const core::SyncPoint& point, std::int64_t /*count*/) override {
    if (point.kind != core::SyncPoint::Kind::atomic) running.waits = true;
  }

  void meet(core::Team& /*team*/, const core::Meeting& meeting) override {
    running.waits = true;
    if (meeting.data != nullptr) running.collective_bytes = meeting.data->bytes();
  }

  void remark(const void* call_site, std::string_view remarks) override {
    const std::scoped_lock lock(lock_);
    if (profile_.remarks.size() < Profile::most_sites)
      profile_.remarks.try_emplace(call_site, remarks);
  }

  void before_departure(bool /*fails*/) override { running.waits = true; }
  void after_departure() override { finish(true); }

  void finish(bool normally) {
    if (node::here.forked || finished_.exchange(true)) return;
    const node::Uninterruptible scope;
    // Another thread may never end its turn once the image is exiting.
    for (int tries = 0; tries < 1000 && !lock_.try_lock(); ++tries) std::this_thread::yield();
    profile_.duration = now();
    if (running.depth != 0 && has_work_to_record()) record(profile_.duration);
    profile_.timeline.extend_to(profile_.duration);
    profile_.ended_normally = normally;
    try {
      write_profile(folder_, profile_);
    } catch (const std::exception& error) {
      os::print_notice(text("image ", job.rank + 1, " has no profile: ", error.what()));
      failed_ = true;
    }
    lock_.unlock();
  }

  [[nodiscard]] bool found_errors() const override { return failed_; }

 private:
  [[nodiscard]] std::int64_t since_start(os::Clock::time_point moment) const {
    return std::chrono::nanoseconds(moment - start_).count();
  }
  [[nodiscard]] std::int64_t now() const { return since_start(os::Clock::now()); }

  static bool has_work_to_record() {
    return running.site != nullptr &&
           (running.transfer_count != 0 || running.synchronizes || running.waits);
  }

  static bool had_long_wait() { return node::long_wait_since != os::Clock::time_point{}; }
  static bool needs_end_time() { return running.is_timed || had_long_wait(); }

  RecentSite* recent_site(const char* operation, const void* call_site) {
    if (running.recent_sites == nullptr) [[unlikely]] {
      if (os::on_background_thread()) return nullptr;
      running.recent_sites = new std::array<RecentSite, 256>{};
    }
    RecentSite& recent = (*running.recent_sites)[address_of(call_site) * 0x9E3779B97F4A7C15 >> 56U];
    if (recent.call_site != call_site || recent.totals->operation != operation) [[unlikely]] {
      const std::scoped_lock lock(lock_);
      recent = {call_site, &profile_.site(operation, call_site), 1, 1};
    }
    return &recent;
  }

  void record(std::int64_t end) {
    SiteTotals& site = *running.site->totals;
    site.transfers = site.transfers || running.transfer_count != 0;
    site.waits = site.waits || running.waits;
    std::size_t bytes = running.collective_bytes;
    bool is_remote = false;
    bool is_far = false;
    for (const Transfer& transfer : std::span(running.transfers).first(running.transfer_count)) {
      bytes = std::max(bytes, transfer.bytes);
      if (transfer.rank == job.rank) continue;
      is_remote = true;
      is_far = is_far || !core::is_on_node(transfer.rank);
      record_traffic(site, transfer);
    }
    ++site.count;
    site.remote_count += is_remote ? 1 : 0;
    site.network_count += is_far ? 1 : 0;
    site.bytes += bytes;
    if (bytes != 0) ++site.sizes[std::bit_width(bytes - 1)];
    if (needs_end_time()) record_time(site, end);
    plan_sampling(*running.site);
  }

  void record_traffic(SiteTotals& site, const Transfer& transfer) {
    if (std::exchange(last_partner_, transfer.rank) != transfer.rank) {
      last_traffic_ = &profile_.traffic_with(transfer.rank);
    }
    ++last_traffic_->counts[transfer.writes ? 1 : 0];
    last_traffic_->bytes[transfer.writes ? 1 : 0] += transfer.bytes;
    std::vector<int>& targets = site.first_targets;
    if (targets.size() < SiteTotals::most_first_targets &&
        (targets.empty() || targets.back() != transfer.rank)) {
      targets.push_back(transfer.rank);
    }
  }

  void record_time(SiteTotals& site, std::int64_t end) {
    const std::int64_t long_wait = had_long_wait() ? end - since_start(node::long_wait_since) : 0;
    const std::int64_t duration = running.is_timed ? end - running.start : long_wait;
    // The calls that were not timed did not read the clock either.
    const std::int64_t typical = std::max<std::int64_t>(duration - long_wait - clock_cost_, 0);
    const std::int64_t others = typical > longest_typical_ns ? 0 : running.site->weight - 1;
    const std::int64_t time = std::min(end, duration + others * typical);
    site.time += time;
    if (running.is_timed) site.least_time = std::min(site.least_time, duration);
    site.time_in_long_waits += long_wait;
    profile_.timeline.add(site.is_waiting(), end - time, end);
    profile_.add_span({end - duration, duration, &site});
  }

  static void plan_sampling(RecentSite& recent) {
    if (recent.calls_until_timed <= sampling_interval) return;
    const SiteTotals& site = *recent.totals;
    const auto time = static_cast<std::uint64_t>(site.time - site.time_in_long_waits);
    const bool is_short =
        site.count > calls_before_sampling && time < short_statement_ns * site.count;
    recent.calls_until_timed = recent.weight = is_short ? sampling_interval : 1;
  }

  [[nodiscard]] std::int64_t measure_clock_cost() const {
    std::int64_t least = INT64_MAX;
    for (int tries = 0; tries < 100; ++tries) {
      const std::int64_t before = now();
      least = std::min(least, now() - before);
    }
    return least;
  }

  std::filesystem::path folder_;
  os::Clock::time_point start_ = os::Clock::now();
  std::int64_t clock_cost_ = measure_clock_cost();
  BiasedLock lock_;
  Profile profile_;
  int last_partner_ = -1;
  Traffic* last_traffic_ = nullptr;
  std::atomic<bool> finished_ = false;
  bool failed_ = false;
};

}  // namespace

core::Observer* make_profiler(const std::string& folder) {
  const std::filesystem::path path = std::filesystem::absolute(folder);
  prepare_profile_folder(path);
  auto* profiler = new Profiler(path);
  on_exit(
      [](int status, void* self) {
        if (status != 0) node::note_exit_under_way();
        static_cast<Profiler*>(self)->finish(status == 0);
      },
      profiler);
  return profiler;
}

}  // namespace cafetto::diagnostics
