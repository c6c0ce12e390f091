// The waits of the ordering rule, each of which can be left out. CMakeLists.txt finds the names to
// wrap here.
#include <algorithm>
#include <array>

#include "core/coordination/segment.hpp"
#include "programs.hpp"
#include "wire.hpp"

namespace cafetto::simulation {
namespace {

constexpr std::array mutant_names{"confirmation", "atomics", "promise",   "all-clear", "marks",
                                  "phases",       "landing", "node-mate", "adapter"};
std::string_view mutant;

}  // namespace

bool mutate(std::string_view name) {
  mutant = name;
  wire->lands_at_once = name == "landing";
  return std::ranges::find(mutant_names, name) != mutant_names.end();
}

bool ignores_marks() { return mutant == "marks"; }

using network::Effect;
using network::Promise;

// clang-format off
void real_confirm(Effect, int) asm("__real__ZN7cafetto7network7confirmENS0_6EffectEi");
void confirm(Effect least, int except) asm("__wrap__ZN7cafetto7network7confirmENS0_6EffectEi");
void real_rely_on(network::Topic) asm("__real__ZN7cafetto7network7rely_onEm");
void rely_on(network::Topic topic) asm("__wrap__ZN7cafetto7network7rely_onEm");
void real_await_all_clears(int) asm("__real__ZN7cafetto7network16await_all_clearsEi");
void await_all_clears(int except) asm("__wrap__ZN7cafetto7network16await_all_clearsEi");
void real_begin_next_phase() asm("__real__ZN7cafetto7network16begin_next_phaseEv");
void begin_next_phase() asm("__wrap__ZN7cafetto7network16begin_next_phaseEv");
bool real_is_up_to_date(int) asm("__real__ZN7cafetto7network13is_up_to_dateEi");
bool is_up_to_date(int rank) asm("__wrap__ZN7cafetto7network13is_up_to_dateEi");
Promise real_end_segment(std::span<const int>, Effect, core::Stat)
    asm("__real__ZN7cafetto4core22end_segment_by_promiseESt4spanIKiLm18446744073709551615EENS_7network6EffectENS0_4StatE");
Promise end_segment(std::span<const int> signalled, Effect least, core::Stat stat)
    asm("__wrap__ZN7cafetto4core22end_segment_by_promiseESt4spanIKiLm18446744073709551615EENS_7network6EffectENS0_4StatE");
// clang-format on

void confirm(Effect least, int except) {
  const char* name = least == Effect::atomic ? "atomics" : "confirmation";
  if (least == Effect::none || mutant != name) real_confirm(least, except);
}

void rely_on(network::Topic topic) {
  if (mutant != "promise") real_rely_on(topic);
}

void await_all_clears(int except) {
  if (mutant != "all-clear") real_await_all_clears(except);
}

void begin_next_phase() {
  if (mutant != "phases") real_begin_next_phase();
}

bool is_up_to_date(int rank) { return mutant == "adapter" || real_is_up_to_date(rank); }

Promise end_segment(std::span<const int> signalled, Effect least, core::Stat stat) {
  return mutant == "node-mate" ? Promise(least) : real_end_segment(signalled, least, stat);
}

}  // namespace cafetto::simulation
