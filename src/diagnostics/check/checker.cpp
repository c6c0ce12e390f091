#include "diagnostics/check/checker.hpp"

#include <cstdlib>
#include <map>
#include <set>
#include <thread>

#include "core/data/section.hpp"
#include "core/job/departures.hpp"
#include "core/lifecycle/termination.hpp"
#include "diagnostics/check/findings.hpp"
#include "diagnostics/check/meetings.hpp"
#include "diagnostics/check/polling.hpp"
#include "diagnostics/check/races.hpp"
#include "diagnostics/check/sync_points.hpp"
#include "os/signals.hpp"

namespace cafetto::diagnostics {
namespace {

using namespace std::chrono_literals;
using core::job;
using core::SyncPoint;
using Variable = std::pair<int, std::size_t>;  // a rank and an offset

// Time for the other images to reach the end of their segments, so that a race is still reported
// when it has made the program stop with an error.
constexpr auto grace_before_error = 300ms;

constexpr std::size_t longest_short_run = 16;  // longer ones are better kept as ranges

struct Thread {
  AccessLog* log;
  int depth;  // of statements
  const char* operation;
  const void* call_site;
  bool is_checking;  // so the runtime's calls are the checker's own
  bool ends_segment;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local Thread thread{};

class Checker final : public core::Observer {
 public:
  Checker() : Observer(true), clock_(static_cast<std::size_t>(job.size)) { own_segment() = 1; }

  void begin_statement(const char* operation, const void* call_site) override {
    if (thread.depth++ != 0) return;
    thread.operation = operation;
    thread.call_site = call_site;
  }

  void end_statement() override {
    if (--thread.depth != 0 || !std::exchange(thread.ends_segment, false)) return;
    const Turn turn(*this);
    join(clock_, glimpsed_);
    details_.clear();
  }

  void access(int rank, core::Use use, const core::Section& section) override {
    if (!is_programs_call()) return;
    if (rank != job.rank && is_write(use)) note_activity();
    own_log().add({thread.call_site, use, rank == job.rank ? own_memory : rank}, section);
  }

  void access_unknown_bytes() override {
    if (!is_programs_call()) return;
    const Turn turn(*this);
    if (!unknown_sites_.insert(thread.call_site).second) return;
    const std::string& place = place_text(site_of(thread.call_site));
    report({text("unknown ", place),
            text("the ", thread.operation, " at ", place,
                 " is not checked: the compiler does not pass "
                 "its subscripts; compile with caf, and without --direct, to lift this limit"),
            false});
  }

  void end_segment() override {
    if (!is_programs_call()) return;
    const Turn turn(*this);
    begin_next_segment();
  }

  void release(const SyncPoint& point) override {
    if (!is_programs_call()) return;
    const Turn turn(*this);
    const Variable variable{point.rank, point.key};
    if (point.kind == SyncPoint::Kind::lock && held_locks_.erase(variable) == 0) return;
    if (point.kind == SyncPoint::Kind::atomic && !up_to_date_.insert(variable).second) return;
    leave_clock(point, finished_, site_of(thread.call_site));
  }

  void acquire(const SyncPoint& point, std::int64_t count) override {
    if (!is_programs_call()) return;
    const Turn turn(*this);
    const Variable variable{point.rank, point.key};
    if (point.kind == SyncPoint::Kind::lock) held_locks_[variable] = thread.call_site;
    if (point.kind == SyncPoint::Kind::atomic && core::is_on_node(point.rank)) {
      const std::uint64_t activity = atomic_activity(point.rank);
      if (std::exchange(activity_seen_[variable], activity) == activity) return;
    }
    glimpse(take_clock(point, count));
  }

  void describe(std::string_view detail, const void* procedure) override {
    if (!is_programs_call()) return;
    details_ += text(" ", detail);
    if (procedure != nullptr) details_ += text(" ", address_text(site_of(procedure)));
  }

  void meet(core::Team& team, const core::Meeting& meeting) override {
    if (!is_programs_call()) return;
    const Turn turn(*this);
    if (meeting.orders_segments) begin_next_segment();
    note_statement(thread.operation, thread.call_site);
    note_activity();
    const Intention intention{text(thread.operation, std::exchange(details_, {})),
                              site_of(thread.call_site), meeting};
    Clock own(clock_.size());
    join(own, finished_);
    const Clock all = compare_intentions(team, intention, own);
    if (meeting.orders_segments) glimpse(all);
  }

  void query_event() override {
    if (!is_programs_call()) return;
    const Turn turn(*this);
    note_statement(thread.operation, thread.call_site);
    note_query();
  }

  void name_coarray(int rank, AddressRange offsets) override {
    if (!is_programs_call()) return;
    const Turn turn(*this);
    // Other images' allocatable coarrays are never named, so only this image's are forgotten.
    if (rank != job.rank) {
      std::size_t& told = named_sizes_[{rank, offsets.start}];
      if (told >= offsets.size) return;
      told = offsets.size;
    }
    tell_owner_of_coarray(rank, offsets);
  }

  void forget(AddressRange offsets) override {
    const Turn turn(*this);
    forget_coarrays(offsets);
    forget_sync_points(offsets);
    warn_of_locks(offsets, "when it is deallocated");
    activity_seen_.clear();
  }

  void notice_departures() override {
    if (!is_programs_call()) return;
    const Turn turn(*this);
    Clock ended(clock_.size());
    for (int rank = 0; rank < job.size; ++rank) {
      if (core::state_of(rank) == core::ImageState::running) continue;
      ended[static_cast<std::size_t>(rank)] = INT64_MAX;
    }
    glimpse(ended);
  }

  void before_error_termination() override {
    if (thread.is_checking || node::here.forked || os::on_background_thread()) return;
    flush();
    if (job.size > 1) std::this_thread::sleep_for(grace_before_error);
  }

  void before_departure(bool fails) override {
    ++thread.depth;  // what runs from here on is no part of any segment
    const Turn turn(*this);
    check_accesses(logs(), clock_);
    if (!fails) warn_of_locks({0, SIZE_MAX}, "at its end");
  }

  void before_disconnection() override { forget_sync_points({0, SIZE_MAX}); }
  void after_departure() override { print_summary(); }

  [[nodiscard]] bool found_errors() const override { return has_errors(); }

  AccessLog& own_log();

  void flush() {
    const Turn turn(*this);
    check_accesses(logs(), clock_);
  }

 private:
  // The image's threads take turns at its clocks.
  class Turn {
   public:
    explicit Turn(Checker& checker) : lock_(checker.mutex_) { thread.is_checking = true; }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { thread.is_checking = false; }

   private:
    std::scoped_lock<std::mutex> lock_;
  };

  // Not one that serves another image while this one waits.
  static bool is_programs_call() {
    return thread.depth == 1 && !thread.is_checking && !os::on_background_thread();
  }

  std::int64_t& own_segment() { return clock_[static_cast<std::size_t>(job.rank)]; }

  std::vector<AccessLog*> logs() {
    const std::scoped_lock lock(logs_mutex_);
    return logs_;
  }

  void begin_next_segment() {
    note_statement(thread.operation, thread.call_site);
    note_activity();
    check_accesses(logs(), clock_);
    join(finished_, clock_);
    ++own_segment();
    up_to_date_.clear();
    thread.ends_segment = true;
  }

  // What an atomic subroutine learns counts only from the next image control statement on.
  void glimpse(ClockView clock) {
    join(glimpsed_, clock);
    if (join(finished_, clock)) up_to_date_.clear();
  }

  void warn_of_locks(AddressRange offsets, const char* when) {
    std::erase_if(held_locks_, [&](const auto& held) {
      if (!offsets.contains(pointer_to(held.first.second))) return false;
      const std::string& place = place_text(site_of(held.second));
      report({text("lock ", place),
              text("image ", job.rank + 1, " still holds a lock ", when, ", taken at ", place),
              false});
      return true;
    });
  }

  std::mutex mutex_;
  Clock clock_;     // of the current segment
  Clock finished_;  // what a signal from this image vouches for
  Clock glimpsed_;
  std::set<Variable> up_to_date_;  // atomic variables that have finished_ already
  std::map<Variable, std::uint64_t> activity_seen_;
  std::map<Variable, const void*> held_locks_;
  std::map<Variable, std::size_t> named_sizes_;
  std::set<const void*> unknown_sites_;
  std::string details_;
  std::mutex logs_mutex_;
  std::vector<AccessLog*> logs_;
};

Checker* checker = nullptr;

AccessLog& Checker::own_log() {
  if (thread.log != nullptr) return *thread.log;
  thread.log = new AccessLog([] { checker->flush(); });
  const std::scoped_lock lock(logs_mutex_);
  return *logs_.emplace_back(thread.log);
}

// Null in code that the runtime calls, such as an accessor, which works on behalf of a statement.
AccessLog* log_for_own_access() {
  if (thread.depth != 0 || thread.is_checking || node::here.forked) return nullptr;
  if (thread.log != nullptr) return thread.log;
  return checker == nullptr || os::on_background_thread() ? nullptr : &checker->own_log();
}

[[gnu::noinline]] void note_access_slowly(AddressRange bytes, core::Use use,
                                          const void* instruction) {
  if (AccessLog* log = log_for_own_access())
    log->add({instruction, use, own_memory}, {pointer_to(bytes.start), {.bytes = bytes.size}});
}

}  // namespace

core::Observer* make_checker() {
  start_sync_points();
  // A main program in C may just return.
  on_exit(
      [](int status, void*) {
        if (status == 0 && node::here.control->error_status == 0) core::end_program();
      },
      nullptr);
  return checker = new Checker;
}

void note_access(AddressRange bytes, bool writes, const void* instruction) {
  const core::Use use = writes ? core::Use::write : core::Use::read;
  if (thread.log == nullptr || thread.depth != 0 ||
      !thread.log->try_to_add({instruction, use, own_memory}, bytes))
    note_access_slowly(bytes, use, instruction);
}

void note_range(const core::Section& section, bool writes, const void* instruction,
                std::size_t place) {
  if ((section.ndims == 0 && section.type.bytes <= longest_short_run) || section.type.bytes == 0)
    return note_access({address_of(section.base), section.type.bytes}, writes, instruction);
  if (AccessLog* log = log_for_own_access())
    log->add_range(instruction, place, writes ? core::Use::write : core::Use::read, section);
}

}  // namespace cafetto::diagnostics
