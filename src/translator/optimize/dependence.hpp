// How the integer expressions of a nest depend on its iterations.
#pragma once

#include "translator/optimize/nest.hpp"

namespace cafetto::translator {

// Whether nothing in the nest changes its value.
bool is_invariant(const Expr& expr, const Nest& nest);

// Whether the call asks only for the bounds of that argument, and the nest keeps them.
bool has_fixed_bounds(const Reference& call, const Expr& argument, const Nest& nest);

// Whether code that goes ahead through the nest's loops computes the same value as the statement
// will, and with no other effect.
bool is_foreseeable(const Expr& expr, const Node& node, const Nest& nest);

// Whether it may be evaluated where the program would not have: it cannot fault.
bool is_harmless(const Expr& expr, const Scope& scope);

// The loops around `loop` whose indices it is an affine function of; nothing if it is none.
// `statement` is the one that holds it.
std::optional<std::vector<const Loop*>> affine_in(const Expr& expr, const Statement& statement,
                                                  const Loop* loop, const Nest& nest);

}  // namespace cafetto::translator
