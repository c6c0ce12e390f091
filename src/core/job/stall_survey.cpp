#include "core/job/stall_survey.hpp"

#include <algorithm>
#include <limits>

#include "core/job/departures.hpp"
#include "network/losses.hpp"
#include "network/survivor_tree.hpp"

namespace cafetto::core {
namespace {

using namespace std::chrono_literals;
using network::Effect;

// An image's *streak* counts the waves in a row, after a first, that have found it in one wait,
// with nothing under way, and having looked at its condition again. Waves follow one another. So
// with a streak of 2 everywhere, each image has looked after all had been seen waiting.
constexpr int busy = -1;
constexpr int stalled_streak = 2;
constexpr int deadlocked_streak = 4;  // in between, an EVENT WAIT with STAT= can give up
constexpr int departed_streak = std::numeric_limits<int>::max();

// A waiting image looks ten times a second, and two counts on it has made a whole check.
constexpr auto wave_interval = 280ms;
constexpr auto time_for_accounts = 5s;

enum class Finding : std::uint8_t { stalled, deadlocked };

struct Report {
  std::uint64_t wave;
  int shortest_streak;
};

// For handlers.
struct Survey {
  bool has_ended = false;

  std::uint64_t wave = 0;
  int asker = network::no_rank;
  std::size_t reports_awaited = 0;
  int shortest_streak = busy;

  std::uint64_t own_mark = 0;
  int own_streak = busy;
  std::atomic<std::uint64_t> stalled_wait = 0;

  // On the first survivor.
  os::Clock::time_point next_wave;
  os::Clock::duration patience = 2s;

  std::atomic<bool> is_deadlocked = false;
  os::Clock::time_point accounts_due;
  Accounts accounts;
  std::size_t accounts_awaited = 0;  // messages, and this image's own
};

Survey& survey() {
  static auto* const instance = new Survey;
  return *instance;
}

network::Relatives relatives() {
  return network::relatives_in({{},
                                static_cast<std::size_t>(job.size),
                                static_cast<std::size_t>(job.rank),
                                network::is_lost});
}

bool is_first_survivor() { return network::next_survivor(0) == job.rank; }

void on_accounts(int sender, Reader& payload);

void count_account() {
  Survey& state = survey();
  if (--state.accounts_awaited != 0 || is_first_survivor()) return;
  Buffer message;
  for (const auto& [rank, account] : std::exchange(state.accounts, {})) {
    message.write(rank);
    message.write_text(account);
  }
  network::Record record(relatives().parent, Effect::none);
  record.write(on_accounts, message.bytes());
  record.push();
}

void on_accounts(int /*sender*/, Reader& payload) {
  require_in_message(survey().accounts_awaited != 0, "it tells of no deadlock");
  while (!payload.at_end()) {
    const int rank = payload.read<int>();
    survey().accounts.emplace(rank, payload.read_text());
  }
  count_account();
}

void on_finding(int sender, Reader& payload);

void spread_finding(Finding finding) {
  Survey& state = survey();
  if (state.has_ended || state.is_deadlocked) return;
  const network::Relatives tree = relatives();
  for (const int child : tree.children) network::send(child, Effect::none, on_finding, finding);
  state.stalled_wait = state.own_mark >> node::stall_mark_bits;
  if (finding == Finding::stalled) return;
  for (const int rank : tree.passed_over) state.accounts.emplace(rank, "failed");
  state.accounts_awaited = tree.children.size() + 1;
  state.accounts_due = os::Clock::now() + time_for_accounts;
  state.is_deadlocked = true;
  if (const ImageState own = node::here.own_record().state; own != ImageState::running)
    give_account(own == ImageState::failed ? "failed" : "stopped");
}

void on_finding(int /*sender*/, Reader& payload) { spread_finding(payload.read<Finding>()); }

int update_own_streak(bool follows_last_wave) {
  Survey& state = survey();
  const node::ImageRecord& image = node::here.own_record();
  const std::uint64_t before = std::exchange(state.own_mark, image.stall_mark);
  const bool has_departed = image.state != ImageState::running;
  // What an image has sent may still end a wait.
  if (network::has_unconfirmed_effects() || (!has_departed && state.own_mark == 0))
    return state.own_streak = busy;
  if (has_departed) return departed_streak;
  const bool goes_on = follows_last_wave && state.own_streak != busy &&
                       state.own_mark >> node::stall_mark_bits == before >> node::stall_mark_bits &&
                       state.own_mark >= before + 2;
  return state.own_streak = goes_on ? state.own_streak + 1 : 0;
}

void on_streak(int sender, Reader& payload);

void end_wave() {
  Survey& state = survey();
  if (state.asker != network::no_rank)
    return network::send(state.asker, Effect::none, on_streak,
                         Report{state.wave, state.shortest_streak});
  state.next_wave = os::Clock::now() + wave_interval;
  if (state.shortest_streak < stalled_streak || state.shortest_streak == departed_streak) return;
  spread_finding(state.shortest_streak < deadlocked_streak ? Finding::stalled
                                                           : Finding::deadlocked);
}

void on_streak(int /*sender*/, Reader& payload) {
  const auto report = payload.read<Report>();
  Survey& state = survey();
  if (report.wave != state.wave || state.reports_awaited == 0 || state.has_ended) return;
  state.shortest_streak = std::min(state.shortest_streak, report.shortest_streak);
  if (--state.reports_awaited == 0) end_wave();
}

void on_wave(int sender, Reader& payload);

// A busy image spares its whole branch the question.
void begin_wave(std::uint64_t wave, int asker) {
  Survey& state = survey();
  if (state.has_ended) return;
  state.shortest_streak = update_own_streak(std::exchange(state.wave, wave) + 1 == wave);
  state.asker = asker;
  const auto children = state.shortest_streak == busy ? std::vector<int>() : relatives().children;
  state.reports_awaited = children.size();
  for (const int child : children) network::send(child, Effect::none, on_wave, wave);
  if (children.empty()) end_wave();
}

void on_wave(int sender, Reader& payload) { begin_wave(payload.read<std::uint64_t>(), sender); }

}  // namespace

void advance_survey() {
  if (!is_first_survivor()) return;
  const network::HandlerScope scope;
  Survey& state = survey();
  const auto now = os::Clock::now();
  if (state.next_wave == os::Clock::time_point{}) state.next_wave = now + 100ms;
  if (now < state.next_wave || state.is_deadlocked) return;
  // A wave that a death has cut short never ends. Leaving out numbers restarts all streaks.
  const bool is_overdue = state.reports_awaited != 0 || state.asker != network::no_rank;
  if (is_overdue) state.patience *= 2;
  state.next_wave = now + state.patience;
  begin_wave(state.wave + (is_overdue ? 1000 : 1), network::no_rank);
}

void end_survey() {
  const network::HandlerScope scope;
  survey().has_ended = true;
}

bool survey_has_found_stalled(std::uint64_t mark) {
  return mark != 0 && survey().stalled_wait == mark >> node::stall_mark_bits;
}

bool survey_has_found_deadlock() { return survey().is_deadlocked; }

void give_account(std::string account) {
  const network::HandlerScope scope;
  if (survey().accounts.emplace(job.rank, std::move(account)).second) count_account();
}

std::optional<Accounts> collected_accounts() {
  if (!survey_has_found_deadlock() || !is_first_survivor()) return std::nullopt;
  const network::HandlerScope scope;
  const Survey& state = survey();
  if (state.accounts_awaited != 0 && os::Clock::now() < state.accounts_due) return std::nullopt;
  return state.accounts;
}

}  // namespace cafetto::core
