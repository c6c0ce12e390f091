// cafetto-simulate: the real runtime on a simulated network; see docs/architecture.md.
#include <unistd.h>

#include <cstdio>
#include <map>

#include "programs.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"
#include "system.hpp"
#include "wire.hpp"

namespace cafetto::simulation {
namespace {

constexpr const char* usage = R"(Usage: cafetto-simulate scale|litmus|kills [NAME=VALUE ...]

  images=8 per_node=1 seed=1
  latency_ns=1500 overhead_ns=250 mb_per_s=12500 adapter=0
  runs=10000 mutant=NAME    for litmus
  victims=3                 for kills

scale prints, for each operation: seconds, and the most messages sent, received and in a row.
)";

std::string simulate(std::string_view program, std::map<std::string, std::string> options) {
  const auto number = [&](const char* name, long fallback, long least = 1) {
    const auto option = options.extract(name);
    return static_cast<int>(option ? parse_number(option.mapped(), name, least, 1 << 30)
                                   : fallback);
  };
  const int images = number("images", 8, 4);
  scheduler = new Scheduler(images, number("per_node", 1));
  if (scheduler->images_per_node() >= images) throw std::runtime_error("it takes two nodes");
  const auto seed = static_cast<unsigned>(number("seed", 1));
  const bool is_scale = program == "scale";
  wire = new Wire({Time(number("latency_ns", 1500)), Time(number("overhead_ns", 250)),
                   number("mb_per_s", 12500) / 1000.0, !is_scale, number("adapter", 0, 0) != 0},
                  seed);
  scheduler->on_death = [](int rank, Time time) { wire->bury(rank, time); };
  prepare_system(is_scale ? std::chrono::milliseconds(34) : Time(200'000));
  if (const auto mutant = options.extract("mutant");
      mutant && !mutate(*new std::string(mutant.mapped())))
    throw std::runtime_error("there is no such mutant");
  std::function<void()> body;
  if (is_scale) body = scale_program();
  if (program == "litmus") body = litmus_program(seed, number("runs", 10000));
  if (program == "kills") body = kills_program(seed, std::min(number("victims", 3), images - 1));
  if (!body || !options.empty()) throw std::runtime_error(usage);
  const std::string report = scheduler->run(body);
  // The last thing that scale does is to wait for ever.
  return is_scale && report.starts_with("cafetto: deadlock") ? "" : report;
}

}  // namespace
}  // namespace cafetto::simulation

int main(int argc, char** argv) {
  std::string report;
  try {
    std::map<std::string, std::string> options;
    for (int i = 2; i < argc; ++i) {
      const std::string word = argv[i];
      options[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    }
    report = cafetto::simulation::simulate(argc > 1 ? argv[1] : "", options);
  } catch (const std::exception& error) {
    report = cafetto::text(error.what(), "\n");
  }
  static_cast<void>(std::fputs(report.c_str(), stderr));
  static_cast<void>(std::fflush(nullptr));
  _exit(report.empty() ? 0 : 1);  // the static data in place is some image's
}
