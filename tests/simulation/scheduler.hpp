// Runs many images of the real runtime in one thread, in virtual time. Each is a coroutine, and has
// a copy of the program's static and thread-local data that is put in place while it runs. So what
// images have in common must lie on the heap, or be set before they start.
#pragma once

#include <ucontext.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <queue>
#include <string>
#include <vector>

namespace cafetto::simulation {

using Time = std::chrono::nanoseconds;

class Scheduler {
 public:
  Scheduler(int images, int images_per_node);

  // Returns when all images have ended, with nothing, or when one ends the job, with its report.
  std::string run(std::function<void()> program);

  [[nodiscard]] int size() const { return static_cast<int>(images_.size()); }
  [[nodiscard]] int images_per_node() const { return images_per_node_; }
  [[nodiscard]] bool is_alive(int rank) const { return !image(rank).has_ended; }

  // The rest is for the running image.
  [[nodiscard]] int rank() const { return running_; }
  [[nodiscard]] Time now() const { return image(running_).now; }
  void spend(Time time) { image(running_).now += time; }

  // Until then, or until it is woken. wake_sleepers_on() finds it by `word`.
  void sleep_until(Time time, const void* word = nullptr);
  void wake(int rank, Time time);
  void wake_sleepers_on(const void* word);

  // It does not run again after that time.
  void set_time_of_death(Time time) { image(running_).time_of_death = time; }
  std::function<void(int rank, Time time)> on_death;

  [[noreturn]] void end_job(std::string report);
  std::function<void()> on_end = [] {};

 private:
  struct Image {
    ucontext_t context;
    std::vector<std::byte> statics;
    Time now{};
    Time wakes_at{};
    Time time_of_death = Time::max();
    const void* word = nullptr;
    bool has_ended = false;
  };
  struct Turn {
    Time time;
    std::uint64_t order;
    int rank;
    auto operator<=>(const Turn&) const = default;
  };

  Image& image(int rank) { return images_[static_cast<std::size_t>(rank)]; }
  [[nodiscard]] const Image& image(int rank) const {
    return images_[static_cast<std::size_t>(rank)];
  }
  void put_statics_in_place(int rank);
  static void enter();

  std::vector<Image> images_;
  int images_per_node_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
  std::uint64_t turn_count_ = 0;
  int running_ = -1;
  int in_place_ = -1;
  std::vector<std::pair<std::byte*, std::size_t>> static_ranges_;
  ucontext_t own_context_{};
  std::function<void()> program_;
  std::string report_;
};

inline Scheduler* scheduler = nullptr;

}  // namespace cafetto::simulation
