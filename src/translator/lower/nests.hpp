// Gives a nest its fast version. The statements as they are translated elsewhere stay as the other
// one, which runs whenever a window cannot be opened, and so names every fault by its line.
#pragma once

#include "translator/lower/translation.hpp"
#include "translator/optimize/plan.hpp"

namespace cafetto::translator {

struct Versions {
  Lines opening;  // ends with the ELSE of an IF construct that has the fast version
  Lines closing;
};

Versions lower_nest(Translation& file, const Plan& plan);

}  // namespace cafetto::translator
