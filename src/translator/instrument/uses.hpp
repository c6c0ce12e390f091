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
  bool is_masked = false;                // by its WHERE statement

  // Whether its designator says all.
  [[nodiscard]] bool is_plain() const {
    return kind <= Kind::write && !is_known_after && implied_dos.empty() && !is_masked;
  }
};

using Uses = std::vector<VariableUse>;

// `coarrays` has the names of the file's coarrays and coarray components.
bool may_be_shared(const Reference& variable, const Names& coarrays);

// Whether it must not be evaluated twice.
bool has_side_effects(const Expr& expr, const Scope& scope);

// Not those of the action of IF or FORALL. Left out is a variable whose subscripts have side
// effects, and a procedure's actual argument, which counts where the dummy is used.
Uses uses_in(const Statement& syntax, Scope& scope, const Names& coarrays);
Uses uses_in(const Expr& value, Scope& scope, const Names& coarrays);

}  // namespace cafetto::translator
