#include "network/helper_thread.hpp"

#include <algorithm>
#include <mutex>
#include <thread>

#include "network/endpoint.hpp"
#include "network/messaging.hpp"
#include "os/futex.hpp"
#include "os/signals.hpp"
#include "support/settings.hpp"

namespace cafetto::network {
namespace {

using namespace std::chrono_literals;

// The libraries offer nothing to sleep on, so the thread naps. Every wake-up costs the computing
// image some microseconds, so the naps are short only while other images keep asking for something.
constexpr std::chrono::microseconds shortest_nap = 20us;
constexpr std::chrono::microseconds longest_nap = 4ms;
constexpr auto watch_interval = 500ms;

constinit std::mutex watch_mutex;
bool watching = true;

void ignore(int /*sender*/, Reader& /*payload*/) {}

int watch(int neighbour, std::chrono::seconds limit) {
  const std::scoped_lock lock(watch_mutex);
  if (!watching) return no_rank;
  const int silent = find_silent_image(limit / watch_interval);
  if (neighbour != no_rank && limit != 0s) send_unless_busy(neighbour, ignore);
  return silent;
}

// The helper thread cannot do this, since the call may be its own.
void watch_library_calls(std::chrono::seconds limit, ReportSilence report_silence) {
  while (true) {
    std::this_thread::sleep_for(watch_interval);
    if (const auto rank = find_stuck_call(limit / watch_interval)) {
      return report_silence(*rank, limit.count());
    }
  }
}

}  // namespace

void start_helper_thread(int (*neighbour)(), ReportSilence report_silence) {
  const std::chrono::seconds limit(number_setting(Setting::network_timeout));
  if (library_may_wait() && limit != 0s) {
    os::start_background_thread([=] { watch_library_calls(limit, report_silence); });
  }
  os::start_background_thread([=] {
    auto nap = longest_nap;
    auto watch_due = os::Clock::now() + watch_interval;
    while (true) {
      std::this_thread::sleep_for(nap);
      nap = poll_in_background() ? shortest_nap : std::min(nap + nap / 2, longest_nap);
      if (os::Clock::now() < watch_due) continue;
      watch_due = os::Clock::now() + watch_interval;
      if (const int silent = watch(neighbour(), limit); silent != no_rank) {
        report_silence(silent, limit.count());
      }
    }
  });
}

void stop_watching() {
  const std::scoped_lock lock(watch_mutex);
  watching = false;
}

}  // namespace cafetto::network
