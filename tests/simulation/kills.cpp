#include <cstdio>
#include <map>
#include <memory>

#include "core/coordination/collectives.hpp"
#include "core/coordination/survivors.hpp"
#include "core/lifecycle/termination.hpp"
#include "programs.hpp"
#include "system.hpp"
#include "wire.hpp"

namespace cafetto::simulation {
namespace {

struct Witnesses {
  std::map<int, Time> lifetimes;
  std::map<int, std::vector<std::int64_t>> outcomes;  // of the survivors
};

// For each operation its result, or -1 if an image has failed.
std::vector<std::int64_t> work_until_alone(std::size_t survivors) {
  constexpr core::ElementType type{core::Category::integer, 8, 8};
  core::Team& team = core::current_team();
  std::vector<std::int64_t> outcomes;
  for (std::size_t present = team.ranks.size(); present > survivors;) {
    std::int64_t sum = team.own_image;
    const auto add = [&] {
      core::reduce(team, {&sum, type}, core::built_in_reduction(core::BuiltIn::sum, type),
                   core::every_image);
    };
    outcomes.push_back(core::completes(add) ? sum : -1);
    if (outcomes.back() >= 0) outcomes.push_back(core::synchronize_survivors(team) < 0 ? 0 : -1);
    if (outcomes.back() >= 0) continue;
    present = 0;
    for (const auto& image : core::gather_from_survivors(team, team.own_image)) {
      outcomes.push_back(image.value_or(0));
      present += image ? 1 : 0;
    }
  }
  return outcomes;
}

}  // namespace

std::function<void()> kills_program(unsigned seed, int victims) {
  std::mt19937 random(seed);
  const auto witnesses = std::make_shared<Witnesses>();
  while (std::ssize(witnesses->lifetimes) < victims) {
    witnesses->lifetimes[static_cast<int>(random() % static_cast<unsigned>(scheduler->size()))] =
        Time(random() % 2'000'000);
  }
  return [witnesses] {
    start_image();
    core::synchronize(core::current_team());
    compute(std::chrono::milliseconds(1));  // so that nobody dies during the start
    const int rank = scheduler->rank();
    const auto& [lifetimes, outcomes] = *witnesses;
    if (lifetimes.contains(rank))
      scheduler->set_time_of_death(scheduler->now() + lifetimes.at(rank));
    const std::size_t survivors = static_cast<std::size_t>(scheduler->size()) - lifetimes.size();
    witnesses->outcomes[rank] = work_until_alone(survivors);
    if (outcomes.at(rank) != outcomes.begin()->second)
      scheduler->end_job(text("image ", rank + 1, " has seen other outcomes\n"));
    if (outcomes.size() == survivors) std::printf("%zu survivors agree\n", survivors);
    core::end_program();
  };
}

}  // namespace cafetto::simulation
