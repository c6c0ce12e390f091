// A simulated image's start, and what it does between statements.
#pragma once

#include "scheduler.hpp"

namespace cafetto::simulation {

// Before the images run. A waiting image that nothing wakes looks again after `longest_nap`.
void prepare_system(Time longest_nap);

// As the runtime starts a process, but without threads, signals or output.
void start_image();

// Serves others meanwhile, as the helper thread would.
void compute(Time duration);

}  // namespace cafetto::simulation
