// Before a team does something together, its images compare what each is about to do.
#pragma once

#include <string>

#include "core/job/observer.hpp"
#include "diagnostics/check/clock.hpp"
#include "diagnostics/site.hpp"

namespace cafetto::diagnostics {

struct Intention {
  std::string operation;  // with the details that the front end has added
  Site site;
  const core::Meeting& meeting;
};

// Collective over the team. Ends the job if the images differ in what they do. Returns the join of
// their clocks, or those of the survivors.
Clock compare_intentions(core::Team& team, const Intention& intention, ClockView clock);

}  // namespace cafetto::diagnostics
