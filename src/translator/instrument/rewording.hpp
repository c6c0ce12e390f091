// Uses of variables in other words than the program's.
#pragma once

#include "translator/instrument/uses.hpp"
#include "translator/print/edits.hpp"

namespace cafetto::translator {

using Wordings = std::set<std::pair<std::string, VariableUse::Kind>>;  // designators

// Plain uses as if they stood in the statement at `place`.
struct RewordedUses {
  RewordedUses(const Node& place, const Wordings& wordings);
  RewordedUses(const RewordedUses&) = delete;
  RewordedUses& operator=(const RewordedUses&) = delete;

  std::string designators;
  Node node;
  Uses uses;
};

}  // namespace cafetto::translator
