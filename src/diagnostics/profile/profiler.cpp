#include "diagnostics/profile/profiler.hpp"

#include <bit>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "core/job.hpp"
#include "diagnostics/profile/profile_file.hpp"
#include "node/ending.hpp"
#include "os/error.hpp"
#include "os/signals.hpp"

namespace cafetto::diagnostics {
namespace {

using core::job;

// Reading the clock costs more than a small transfer. So where a site's transfers have proved
// short, one in so many is timed and stands for the others. The number is prime, so that it does
// not keep step with a loop.
constexpr std::uint64_t sampling_interval = 31;
constexpr std::uint64_t calls_before_sampling = 64;
constexpr std::uint64_t short_transfer_ns = 500;
constexpr std::int64_t longest_typical_ns = 20'000;  // a longer sample stands only for itself

// Never sleeps in the kernel, and is cheaper than a mutex when there is one thread.
class SpinLock {
 public:
  bool try_lock() { return !held_.exchange(true, std::memory_order_acquire); }
  void lock() {
    while (!try_lock()) std::this_thread::yield();
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_ = false;
};

struct Transfer {
  int rank;
  bool writes;
  std::size_t bytes;
};

// The statement that a thread is in.
struct Running {
  int depth;
  SiteTotals* site;
  std::int64_t start;
  std::uint64_t weight;  // how many calls its time stands for; 0 if it is not timed
  bool synchronizes;
  bool waits;
  std::size_t collective_bytes;
  std::size_t transfer_count;
  std::array<Transfer, 2> transfers;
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
    running = {.depth = 1};
    if (os::on_background_thread()) return;
    {
      const std::scoped_lock lock(lock_);
      running.site = &profile_.site(operation, call_site);
      running.weight = weight_of_next_call(*running.site);
    }
    if (running.weight != 0) running.start = now();
  }

  void end_statement() override {
    if (--running.depth != 0 || !has_work_to_record()) return;
    const std::int64_t end = running.weight != 0 ? now() : 0;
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

  void before_departure(bool /*fails*/) override { running.waits = true; }
  void after_departure() override { finish(true); }

  void finish(bool normally) {
    if (node::here.forked || finished_.exchange(true)) return;
    const node::Uninterruptible scope;
    // A signal may have ended this very thread's turn.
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
  [[nodiscard]] std::int64_t now() const {
    return std::chrono::nanoseconds(os::Clock::now() - start_).count();
  }

  static bool has_work_to_record() {
    return running.site != nullptr &&
           (running.transfer_count != 0 || running.synchronizes || running.waits);
  }

  static std::uint64_t weight_of_next_call(SiteTotals& site) {
    if (++site.calls <= calls_before_sampling) return 1;
    if (site.count == 0) return 0;  // an inquiry, such as THIS_IMAGE
    if (site.is_waiting() ||
        static_cast<std::uint64_t>(site.time) > short_transfer_ns * site.count) {
      return 1;
    }
    return site.calls % sampling_interval == 0 ? sampling_interval : 0;
  }

  void record(std::int64_t end) {
    SiteTotals& site = *running.site;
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
    if (running.weight != 0) record_time(site, end);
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
    const std::int64_t duration = end - running.start;
    const auto others = static_cast<std::int64_t>(running.weight - 1);
    // The calls that were not timed did not read the clock either.
    const std::int64_t typical =
        duration > longest_typical_ns ? 0 : std::max<std::int64_t>(duration - clock_cost_, 0);
    const std::int64_t time = std::min(end, duration + others * typical);
    site.time += time;
    profile_.timeline.add(site.is_waiting(), end - time, end);
    profile_.add_span({running.start, duration, &site});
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
  SpinLock lock_;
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
  on_exit([](int status, void* self) { static_cast<Profiler*>(self)->finish(status == 0); },
          profiler);
  return profiler;
}

}  // namespace cafetto::diagnostics
