#include "diagnostics/check/sync_points.hpp"

#include <deque>
#include <map>
#include <mutex>

#include "core/data/coarray.hpp"
#include "diagnostics/check/findings.hpp"

namespace cafetto::diagnostics {
namespace {

using core::SyncPoint;
using Kind = SyncPoint::Kind;

// Further signals merge with the last, which can hide a race but not invent one.
constexpr std::size_t longest_queue = 4096;

struct Signal {
  Clock clock;
  std::int64_t count;
  int sender;
  Site site;
};

struct Points {
  std::mutex mutex;
  std::map<std::pair<Kind, std::size_t>, std::deque<Signal>> queues;
  std::size_t activity_offset = core::reserve_symmetric(sizeof(std::uint64_t));
};

Points* points = nullptr;

std::atomic<std::uint64_t>& activity_on(int rank) {
  return *reinterpret_cast<std::atomic<std::uint64_t>*>(core::coarray_base(rank) +
                                                        points->activity_offset);
}

bool accumulates(Kind kind) { return kind == Kind::lock || kind == Kind::atomic; }

void leave_here(int caller, Reader& arguments, Buffer& /*results*/) {
  const auto point = arguments.read<SyncPoint>();
  const auto site = arguments.read<Site>();
  const std::scoped_lock lock(points->mutex);
  std::deque<Signal>& queue = points->queues[{point.kind, point.key}];
  if (queue.size() < (accumulates(point.kind) ? 1 : longest_queue)) {
    queue.push_back({{}, 0, caller, site});
  }
  ++queue.back().count;
  const bool changed = join(queue.back().clock, read_clock(arguments));
  if (changed && point.kind == Kind::atomic) ++activity_on(core::job.rank);
}

void take_here(int /*caller*/, Reader& arguments, Buffer& results) {
  const auto point = arguments.read<SyncPoint>();
  const std::scoped_lock lock(points->mutex);
  std::deque<Signal>& queue = points->queues[{point.kind, point.key}];
  Clock clock;
  for (auto wanted = arguments.read<std::int64_t>(); wanted > 0 && !queue.empty();) {
    Signal& oldest = queue.front();
    join(clock, oldest.clock);
    if (accumulates(point.kind)) break;
    oldest.count -= std::exchange(wanted, wanted - oldest.count);
    if (oldest.count <= 0) queue.pop_front();
  }
  write_clock(results, clock);
}

Finding unconsumed_posts(const std::deque<Signal>& queue) {
  std::int64_t count = 0;
  for (const Signal& signal : queue) count += signal.count;
  const std::string& place = place_text(queue.front().site);
  return {text("posts ", place),
          text("an event on image ", core::job.rank + 1, " has ", count,
               count == 1 ? " post that was never consumed,"
                          : " posts that were never consumed, the first",
               " from image ", queue.front().sender + 1, " at ", place),
          false};
}

}  // namespace

void start_sync_points() { points = new Points; }

void leave_clock(const SyncPoint& point, ClockView clock, Site site) {
  core::RemoteCall call(leave_here);
  call.arguments().write(point);
  call.arguments().write(site);
  write_clock(call.arguments(), clock);
  call_unless_gone(call, point.rank);
}

Clock take_clock(const SyncPoint& point, std::int64_t count) {
  core::RemoteCall call(take_here);
  call.arguments().write(point);
  call.arguments().write(count);
  Reader results = call_unless_gone(call, point.rank);
  const ClockView clock = results.at_end() ? ClockView{} : read_clock(results);
  return {clock.begin(), clock.end()};
}

std::uint64_t atomic_activity(int rank) { return activity_on(rank); }

void forget_sync_points(AddressRange offsets) {
  std::vector<Finding> warnings;
  std::unique_lock lock(points->mutex);
  for (const Kind kind : {Kind::event, Kind::counter, Kind::lock, Kind::atomic}) {
    const auto first = points->queues.lower_bound({kind, offsets.start});
    const auto end = points->queues.lower_bound({kind, offsets.end()});
    for (auto entry = first; kind == Kind::event && entry != end; ++entry) {
      if (!entry->second.empty()) warnings.push_back(unconsumed_posts(entry->second));
    }
    points->queues.erase(first, end);
  }
  lock.unlock();
  for (const Finding& warning : warnings) report(warning);
}

}  // namespace cafetto::diagnostics
