#include "network/helper_thread.hpp"

#include <algorithm>
#include <mutex>
#include <thread>

#include "network/endpoint.hpp"
#include "network/messaging.hpp"
#include "os/files.hpp"
#include "os/futex.hpp"
#include "os/scheduler.hpp"
#include "os/signals.hpp"
#include "support/settings.hpp"

namespace cafetto::network {
namespace {

using namespace std::chrono_literals;

constexpr auto watch_interval = 500ms;

// Every wake-up costs the image some microseconds. So the thread sleeps on the transport's
// descriptor only while the image computes, and its naps are short only while others need it.
class Pace {
 public:
  void rest_after(const Traffic& traffic) {
    // A request that met a computing image is likely to come again after its next wait.
    if (!traffic.image_was_active && (traffic.someone_waits || someone_waited_)) alert_naps_ = 2000;
    someone_waited_ = traffic.someone_waits;
    nap_ = traffic.someone_waits ? shortest_nap : std::min(nap_ + nap_ / 2, longest_nap);
    if (traffic.descriptor >= 0) {
      return os::wait_until_readable(traffic.descriptor, longest_nap);
    }
    if (!can_sleep_on_descriptor_) return std::this_thread::sleep_for(nap_);
    // Of two looks in quick succession, the second shows whether the image is computing by now.
    is_second_look_ = !is_second_look_;
    const bool is_alert = !traffic.image_was_active || alert_naps_ > 0;
    if (alert_naps_ > 0) --alert_naps_;
    std::this_thread::sleep_for(is_alert || is_second_look_ ? shortest_nap : longest_nap);
  }

 private:
  static constexpr std::chrono::microseconds shortest_nap = 40us;
  static constexpr std::chrono::microseconds longest_nap = 4ms;

  std::chrono::microseconds nap_ = longest_nap;
  int alert_naps_ = 0;
  bool someone_waited_ = false;
  bool is_second_look_ = false;
  bool can_sleep_on_descriptor_ = has_descriptor();
};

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
    os::make_own_thread_prompt();
    Pace pace;
    auto watch_due = os::Clock::now() + watch_interval;
    while (true) {
      pace.rest_after(poll_in_background());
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
