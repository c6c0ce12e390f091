// What simulated images run. Each program starts the image, and ends the job if it finds a fault.
#pragma once

#include <functional>
#include <string_view>

namespace cafetto::simulation {

// Prints what each of the basic operations costs the busiest image.
std::function<void()> scale_program();

// Random chains of synchronization between a put and an access that must see it.
std::function<void()> litmus_program(unsigned seed, long runs);

// Images die at random times, and all survivors must see the same outcomes.
std::function<void()> kills_program(unsigned seed, int victims);

// Takes one wait out of the ordering rule. Returns false if there is none of that name.
bool mutate(std::string_view name);
bool ignores_marks();

}  // namespace cafetto::simulation
