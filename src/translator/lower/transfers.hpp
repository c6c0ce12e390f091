// Gets and puts.
#pragma once

#include "translator/lower/access.hpp"

namespace cafetto::translator {

// Gets coindexed data before the statement, and returns what stands for it there. Whatever the
// statement may change in it is put after the statement.
std::string get_for_statement(Lowering& lowering, const Reference& written, Use use);

// A temporary of the located data's type and length, and unless `as_scalar` of its shape.
std::string allocate_temporary(Lowering& lowering, const Reference& reference, const Access& access,
                               bool as_scalar = false, bool is_allocatable = false);

// A cafetto_type for the located data.
std::string describe_elements(Lowering& lowering, const Reference& reference, const Access& access);

// Translates an assignment with a coindexed variable.
void lower_put(Lowering& lowering, const Reference& variable, const Expr& value);

// Translates `variable = coindexed` if the data can go straight into the variable.
bool lower_direct_get(Lowering& lowering, const Reference& variable, const Expr& value);

}  // namespace cafetto::translator
