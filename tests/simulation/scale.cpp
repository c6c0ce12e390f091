#include <cstdio>
#include <memory>

#include "core/coordination/allocation.hpp"
#include "core/coordination/collectives.hpp"
#include "core/coordination/events.hpp"
#include "core/coordination/sync_images.hpp"
#include "core/data/transfer.hpp"
#include "core/job/deadlock.hpp"
#include "programs.hpp"
#include "system.hpp"
#include "wire.hpp"

namespace cafetto::simulation {
namespace {

constexpr core::ElementType real_type{core::Category::real, 8, 8};
constexpr std::size_t face_values = std::size_t{32} * 32;

// Measures operations that begin on all images at one moment, with nothing under way.
class Stopwatch {
 public:
  template <class Operation>
  void measure(const char* name, Operation operation) {
    operation();
    end_ = std::max(end_, scheduler->now());
    ++arrivals_;
    for (const int lap = lap_; lap_ == lap;) {
      if (node::wait_policy.serve()) continue;
      if (arrivals_ == runners_ && wire->in_flight == 0) {
        end_lap(name);
      } else {
        own_port().sleep_until(Time::max());
      }
    }
    scheduler->sleep_until(start_);
  }

  void retire() { --runners_; }

  // The counts take in what goes on after the last image has ended the operation.
  void print(const char* name, Time end) const {
    Counts most;
    for (Port* port : wire->ports) {
      const Counts counts = std::exchange(port->counts, {});
      most = {std::max(most.sent, counts.sent), std::max(most.received, counts.received),
              std::max(most.rounds, counts.rounds)};
    }
    std::printf("%s %.9f %lu %lu %lu\n", name, std::chrono::duration<double>(end - start_).count(),
                most.sent, most.received, most.rounds);
  }

 private:
  void end_lap(const char* name) {
    print(name, end_);
    start_ = std::max(end_, scheduler->now()) + std::chrono::milliseconds(1);
    arrivals_ = 0;
    ++lap_;
    for (int rank = 0; rank < scheduler->size(); ++rank) scheduler->wake(rank, start_);
  }

  int runners_ = scheduler->size();
  int arrivals_ = 0;
  int lap_ = 0;
  Time start_{};
  Time end_{};
};

// Six neighbours, as in a periodic grid whose sides are nearly equal.
std::vector<int> neighbouring_images() {
  const int size = core::job.size;
  int side = 1;
  while ((side + 1) * (side + 1) * (side + 1) <= size) ++side;
  std::vector<int> images;
  for (const int distance : {1, size - 1, side, size - side, side * side, size - side * side}) {
    const int image = (core::job.rank + distance) % size + 1;
    if (std::ranges::find(images, image) == images.end()) images.push_back(image);
  }
  return images;
}

void put_faces(const core::Coarray& halo, const std::vector<int>& images) {
  static const std::vector<double> face(face_values, 1);
  for (std::size_t side = 0; const int image : images) {
    std::byte* far = halo.address_on(image - 1) + side++ * face_values * sizeof(double);
    core::put(image - 1, core::Section::packed(far, real_type, face_values),
              core::Section::packed(face.data(), real_type, face_values));
  }
}

void run_scale(Stopwatch& watch) {
  using core::Stat;
  watch.measure("start", start_image);
  core::Team& team = core::current_team();
  const std::vector<int> neighbours = neighbouring_images();
  core::Coarray halo;
  double value = 1;
  core::TeamValue half = nullptr;
  watch.measure("allocate", [&] { core::allocate_coarray(halo, 7 * face_values * 8, {}); });
  watch.measure("sync_all", [&] { core::synchronize(team, Stat::absent); });
  watch.measure("halo_sync_images", [&] {
    put_faces(halo, neighbours);
    core::sync_images(neighbours, Stat::absent);
  });
  watch.measure("halo_sync_all", [&] {
    put_faces(halo, neighbours);
    core::synchronize(team, Stat::absent);
  });
  watch.measure("co_sum", [&] {
    core::reduce(team, {&value, real_type}, core::built_in_reduction(core::BuiltIn::sum, real_type),
                 core::every_image);
  });
  if (value != team.size()) scheduler->end_job("the sum is wrong\n");
  watch.measure("co_broadcast", [&] {
    core::broadcast(team, {&value, real_type}, 1, Stat::absent);
  });
  watch.measure("form_team", [&] { core::form_team(1 + core::job.rank % 2, nullptr, half); });
  if (core::job.rank == team.size() / 3) {
    watch.retire();
    scheduler->set_time_of_death(scheduler->now());
    scheduler->sleep_until(scheduler->now());
  }
  const auto meet_survivors = [&] {
    if (core::synchronize_survivors(team) != team.size() / 3) scheduler->end_job("no failure\n");
  };
  watch.measure("failure", meet_survivors);
  watch.measure("sync_all_after_failure", meet_survivors);
  try {
    const std::size_t event = halo.offset + 6 * face_values * sizeof(double);
    core::wait_for_event({event, event + 8}, 1, false);
  } catch (const core::Deadlock& deadlock) {
    core::end_job_with_deadlock("EVENT WAIT", deadlock);
  }
}

}  // namespace

std::function<void()> scale_program() {
  const auto watch = std::make_shared<Stopwatch>();
  scheduler->on_end = [watch] { watch->print("deadlock", scheduler->now()); };
  return [watch] { run_scale(*watch); };
}

}  // namespace cafetto::simulation
