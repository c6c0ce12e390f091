#include "core/job/deadlock.hpp"

#include <cstdlib>
#include <map>
#include <mutex>
#include <thread>

#include "core/job/departures.hpp"
#include "core/job/remote.hpp"
#include "core/job/stall_survey.hpp"
#include "network/endpoint.hpp"
#include "node/ending.hpp"
#include "os/source_lines.hpp"

namespace cafetto::core {
namespace {

using namespace std::chrono_literals;

// About a second, in which an EVENT WAIT with STAT= can give up first.
constexpr std::uint32_t patient_rounds = 12;
constexpr auto time_for_next_account = 5s;
constexpr std::size_t most_lines = 100;

// On one node: the image that found the deadlock, and collects the others' accounts of it.
constinit std::atomic<int> collector{-1};
constinit std::mutex accounts_mutex;
Accounts* accounts = nullptr;

void hear_of_deadlock(int caller, Reader& /*arguments*/, Buffer& /*results*/) {
  collector = caller;
}

void take_account(int caller, Reader& arguments, Buffer& /*results*/) {
  const std::scoped_lock lock(accounts_mutex);
  accounts->emplace(caller, arguments.read_text());
}

bool is_first_running_image() {
  for (int rank = 0; rank < job.rank; ++rank) {
    if (state_of(rank) == ImageState::running) return false;
  }
  return true;
}

void announce_deadlock() {
  accounts = new Accounts;
  for (int rank = 0; rank < job.size; ++rank) {
    const ImageState state = state_of(rank);
    if (state == ImageState::running) {
      RemoteCall(hear_of_deadlock).call(rank);
    } else {
      const std::scoped_lock lock(accounts_mutex);
      accounts->emplace(rank, state == ImageState::failed ? "failed" : "stopped");
    }
  }
}

void await_accounts() {
  std::size_t known = 0;
  for (auto deadline = os::Clock::now() + time_for_next_account; os::Clock::now() < deadline;) {
    if (!node::wait_policy.serve()) std::this_thread::sleep_for(1ms);
    const std::scoped_lock lock(accounts_mutex);
    if (accounts->size() == static_cast<std::size_t>(job.size)) return;
    if (std::exchange(known, accounts->size()) != accounts->size()) {
      deadline = os::Clock::now() + time_for_next_account;
    }
  }
}

std::string deadlock_report(const Accounts& all) {
  std::map<std::string_view, std::vector<int>> alike;
  for (const auto& [rank, account] : all) alike[account].push_back(rank);
  std::string report = "cafetto: deadlock: no image can go on\n";
  std::size_t lines = 0;
  for (const auto& [rank, account] : all) {
    if (alike[account].front() != rank || ++lines > most_lines) continue;
    report += text("  ", name_images(alike[account]), ": ", account, "\n");
  }
  return lines > most_lines ? text(report, "  and ", lines - most_lines, " more\n") : report;
}

}  // namespace

void watch_for_deadlock(std::uint32_t rounds) {
  if (job.spans_nodes) {
    // Then no message of an image that counts as stalled can still end another's wait.
    if (rounds == 0) network::confirm(network::Effect::none);
    advance_survey();
    if (survey_has_found_deadlock()) throw Deadlock();
    return;
  }
  static StallDetector* detector = nullptr;
  if (rounds == 0) delete std::exchange(detector, nullptr);
  if (collector < 0 && rounds >= patient_rounds) {
    if (detector == nullptr && rounds % patient_rounds == 0 && is_first_running_image()) {
      detector = new StallDetector(patient_rounds);
    }
    if (detector != nullptr && detector->is_stalled()) announce_deadlock();
  }
  if (collector >= 0) throw Deadlock();
}

void watch_others_for_deadlock() {
  advance_survey();
  if (const auto all = collected_accounts()) node::end_job(EXIT_FAILURE, deadlock_report(*all));
}

void end_job_with_deadlock(std::string_view operation, const Deadlock& deadlock) {
  const std::string line = os::fortran_source_line();
  const std::string own =
      text(operation, line.empty() ? "" : " at ", line, " waits for ", deadlock.awaited);
  if (job.spans_nodes) {
    give_account(own);
    node::Waiter waiter(node::here.own_record().own_waiters, node::Awaiting::reply);
    for (;; waiter.pause()) watch_others_for_deadlock();
  }
  RemoteCall account(take_account);
  account.arguments().write_text(own);
  try {
    account.call(collector);
  } catch (const Error&) {
    node::end_job(EXIT_FAILURE, "cafetto: deadlock: no image can go on\n");
  }
  if (collector != job.rank) {
    node::wait_until(
        node::here.own_record().own_waiters, [] { return false; }, node::Awaiting::reply);
  }
  await_accounts();
  std::unique_lock lock(accounts_mutex);
  const std::string report = deadlock_report(*accounts);
  lock.unlock();
  node::end_job(EXIT_FAILURE, report);
}

std::string name_images(const std::vector<int>& ranks) {
  std::string names = ranks.size() == 1 ? "image " : "images ";
  for (std::size_t first = 0, last = 0; first < ranks.size(); first = ++last) {
    while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1) ++last;
    names += text(first == 0 ? "" : ", ", ranks[first] + 1);
    if (last != first) names += text(last == first + 1 ? ", " : "-", ranks[last] + 1);
  }
  return names;
}

}  // namespace cafetto::core
