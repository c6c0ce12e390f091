#include "diagnostics/check/polling.hpp"

#include <map>

#include "core/job/deadlock.hpp"
#include "core/job/departures.hpp"
#include "diagnostics/check/findings.hpp"
#include "diagnostics/site.hpp"
#include "network/endpoint.hpp"
#include "os/futex.hpp"

namespace cafetto::diagnostics {
namespace {

using namespace std::chrono_literals;

constexpr auto time_between_surveys = 1500ms;

// Handlers read these on any thread.
constinit std::atomic<const char*> latest_operation{""};
constinit std::atomic<const void*> latest_call_site{nullptr};
constinit std::atomic<std::uint64_t> activities{0};
constinit std::atomic<std::uint64_t> queries{0};

struct Doing {
  std::uint64_t activities;
  std::uint64_t queries;
  std::uint64_t wait;  // the number of a long one, or 0
  bool has_unconfirmed_effects;
};

struct Answer {
  Doing doing;
  std::string place;
};

void tell_doing(int /*caller*/, Reader& /*arguments*/, Buffer& results) {
  results.write(Doing{activities, queries,
                      node::here.own_record().stall_mark >> node::stall_mark_bits,
                      core::job.spans_nodes && network::has_unconfirmed_effects()});
  results.write_text(text(latest_operation.load(), " at ", place_text(site_of(latest_call_site))));
}

std::map<int, Answer> ask_running_images() {
  std::map<int, Answer> answers;
  for (int rank = 0; rank < core::job.size; ++rank) {
    if (core::state_of(rank) != core::ImageState::running) continue;
    core::RemoteCall call(tell_doing);
    if (Reader reply = call_unless_gone(call, rank); !reply.at_end())
      answers[rank] = {reply.read<Doing>(), std::string(reply.read_text())};
  }
  return answers;
}

// Empty unless each image has stayed in one wait, or has polled and done nothing else.
std::string account_of(const std::map<int, Answer>& before, const std::map<int, Answer>& now) {
  std::map<std::string, std::vector<int>> alike;
  for (const auto& [rank, answer] : now) {
    const auto earlier = before.find(rank);
    if (earlier == before.end()) return {};
    const Doing& was = earlier->second.doing;
    const Doing& is = answer.doing;
    const bool waits = is.wait != 0 && is.wait == was.wait;
    if (was.has_unconfirmed_effects || is.activities != was.activities ||
        (!waits && is.queries == was.queries))
      return {};
    alike[text(waits ? "waits in " : "polls ", answer.place)].push_back(rank);
  }
  std::string account;
  for (const auto& [what, ranks] : alike)
    account += text("\n  ", core::name_images(ranks), ": ", what);
  return account;
}

}  // namespace

void note_statement(const char* operation, const void* call_site) {
  latest_operation.store(operation, std::memory_order_relaxed);
  latest_call_site.store(call_site, std::memory_order_relaxed);
}

void note_activity() {
  activities.store(activities.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

// Callers take turns.
void note_query() {
  static std::uint64_t activities_seen = UINT64_MAX;
  static os::Clock::time_point next_survey;
  static auto* const answers = new std::map<int, Answer>;
  ++queries;
  const auto now = os::Clock::now();
  const bool was_active = std::exchange(activities_seen, activities.load()) != activities;
  if (!was_active && now < next_survey) return;
  next_survey = now + time_between_surveys;
  if (was_active) return answers->clear();
  if (core::job.spans_nodes) network::confirm(network::Effect::none);
  const std::map<int, Answer> before = std::exchange(*answers, ask_running_images());
  if (const std::string account = account_of(before, *answers); !account.empty())
    report({"polling", "all images only wait or poll, and nothing is under way" + account, false});
}

}  // namespace cafetto::diagnostics
