// The groups of rules, each in the file that its comment names. All refuse what breaks a rule.
#pragma once

#include "translator/check/operands.hpp"

namespace cafetto::translator {

// declarations.cpp
void check_symbol(const Symbol& symbol, const Scope& scope, const Node& declaration);
void check_specification(const Site& site);
void check_cobounds(const Site& site, const List& coshape, bool must_be_constant);

// coindexing.cpp
void check_coindexed(const Site& site, const Reference& reference, bool is_inquired);
void check_definitions(const Site& site);
void check_copy_in_pure(const Site& site, const Expr& value);

// allocation.cpp
void check_allocation(const Site& site);
void check_move_alloc(const Site& site, const Reference& call);

// arguments.cpp
void check_arguments(const Site& site, const Reference& call, const Program& program);
void check_operands(const Site& site, const std::string& generic,
                    const std::vector<Expr>& operands);
void check_same_coranks(const Symbol& a, const Symbol& b);

// image_control.cpp
void check_image_control(const Site& site);
// An event, a lock or a notify variable.
Reference require_shared(const Site& site, const Expr& expr, std::string_view what, Wanted wanted);

// placement.cpp
void require_impure_allowed(const Site& site, std::string_view what);
void require_image_control_allowed(const Site& site, std::string_view what);
void check_placement(const Site& site, const Program& program);

// intrinsics.cpp
void check_intrinsic(const Site& site, const Reference& call, bool is_called);

}  // namespace cafetto::translator
