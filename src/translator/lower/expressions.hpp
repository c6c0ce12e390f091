// Rewrites what has to do with coarrays inside an expression.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// For Lowering::operator(), which does it once for each expression.
void rewrite_expression(Lowering& lowering, const Expr& expr, Use use);

// The object and the arguments of a procedure reference.
void rewrite_call(Lowering& lowering, const Reference& call);

// Makes the block loop over the range, whose keyword is the index.
void begin_loop(Lowering& lowering, const Expr& range);

// Whether the expression can be translated only with statements before it.
bool needs_block(const Expr& expr, const Scope& scope);

}  // namespace cafetto::translator
