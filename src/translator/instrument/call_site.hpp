// Says a pure procedure's uses of variables in the words of one of its callers.
#pragma once

#include "translator/instrument/rewording.hpp"

namespace cafetto::translator {

struct CalleeUse {
  const Node* origin;
  const Statement* syntax;  // that holds its designator
  VariableUse use;
};

class CallSite {
 public:
  CallSite(const Program& program, const Scope& callee, const Node& node, const Reference& call,
           const Names& coarrays);

  // Adds it, unless no other image can reach the actual argument. Returns false if the caller has
  // no words for it.
  bool reword(const CalleeUse& use, Wordings& wordings) const;

 private:
  [[nodiscard]] bool can_name(const Expr& designator, bool needs_value) const;
  [[nodiscard]] bool has_same_bounds(const Symbol& dummy, const Reference& actual) const;

  const Scope& callee_;
  const Node& node_;
  const Names& coarrays_;
  Substitutions actuals_;  // by dummy
  Names values_;           // dummies whose actual arguments are no variables
  Names unshared_;         // dummies
  Names defined_;          // perhaps, by the callee
};

}  // namespace cafetto::translator
