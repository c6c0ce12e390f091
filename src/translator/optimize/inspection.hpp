// Chooses the statements whose gets from other machines can all start before the first of them
// runs. An *inspector* then goes ahead through their loops and conditions, and names the gets.
#pragma once

#include <map>

#include "translator/optimize/choice.hpp"

namespace cafetto::translator {

struct Inspection {
  Inspection(const Source& source, const Program& program, const Node& first, const Node& last)
      : nest(source, program, first, last) {}

  Nest nest;
  std::set<const Construct*> constructs;  // those that the inspector follows
  std::vector<const RemoteAccess*> gets;
  std::optional<Strips> strips;  // if they cover the one cosubscript of each get
};

// By their first statements. Adds to the plans' remarks.
std::map<const Node*, Inspection> choose_inspections(const Source& source, const Program& program,
                                                     Plans& plans);

}  // namespace cafetto::translator
