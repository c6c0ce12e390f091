// Finds out that no image can ever go on, and ends the job with what each one waits for.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/job/error.hpp"

namespace cafetto::core {

// Thrown out of every image's wait.
struct Deadlock : Error {
  Deadlock() : Error(Condition::fault, "deadlock") {}
  std::string awaited = "the other images of its team";
};

// Runs `wait`. If that ends in a deadlock, `awaited` returns what it was waiting for.
template <class Wait, class Awaited>
auto explain_deadlock(Wait wait, Awaited awaited) {
  try {
    return wait();
  } catch (Deadlock& deadlock) {
    deadlock.awaited = awaited();
    throw;
  }
}

// For node::WaitPolicy::on_stall.
void watch_for_deadlock(std::uint32_t rounds);

// For a departed image of a job on several nodes, while it waits for the others.
void watch_others_for_deadlock();

[[noreturn]] void end_job_with_deadlock(std::string_view operation, const Deadlock& deadlock);

// "image 2", or "images 1, 4-6", from ranks in rising order.
std::string name_images(const std::vector<int>& ranks);

}  // namespace cafetto::core
