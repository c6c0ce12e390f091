// Lets the callers of a small procedure note its uses, so that their loops have ranges for those
// too, and the compiler can still inline and vectorize it.
//
// The procedure must be pure, have no branches, and be called only from this file.
#pragma once

#include <list>

#include "translator/instrument/rewording.hpp"

namespace cafetto::translator {

struct InlinedUses {
  InlinedUses(const Node& origin, const Node& call, const Wordings& wordings)
      : origin(origin), reworded(call, wordings) {}

  const Node& origin;  // the statement that makes them
  RewordedUses reworded;
};

struct Inlining {
  std::set<const Scope*> procedures;  // which need no notes of their own
  // By the calling statement. Those of an IF statement are its action's.
  std::map<const Node*, std::list<InlinedUses>> uses;
};

// `allows_notes` says for each statement whether calls can stand before it.
Inlining choose_inlining(const Source& source, const Program& program,
                         const std::vector<bool>& allows_notes, const Names& coarrays);

}  // namespace cafetto::translator
