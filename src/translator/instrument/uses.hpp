// What a statement does to variables of its own image that other images may reach.
#pragma once

#include "translator/resolve/reference.hpp"

namespace cafetto::translator {

struct VariableUse {
  enum class Kind {
    read,
    write,
    association,  // the statement changes a component's allocation or association
    allocation,   // it does so if the component is not allocated
  };

  Reference variable;
  Kind kind;
  bool is_known_after = false;           // the statement decides where the data lies
  std::vector<const Expr*> implied_dos;  // their ranges, outer ones first
};

// Not those of its action. `coarrays` has the names of the file's coarrays and coarray components.
// Left out is a variable whose subscripts must not be evaluated twice, and a procedure's actual
// argument, which counts where the dummy is used.
std::vector<VariableUse> uses_in(const Statement& syntax, Scope& scope, const Names& coarrays);

}  // namespace cafetto::translator
