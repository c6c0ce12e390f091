// Expressions and lists of them. These refuse what they cannot read.
#pragma once

#include "translator/parse/cursor.hpp"

namespace cafetto::translator {

Expr parse_expression(Cursor& cursor);
Expr parse_designator(Cursor& cursor);

// Items may have keywords, and may be ranges or stars. With `typed`, a type may come first.
List parse_list(Cursor& cursor, bool typed = false);

// Items with commas between them, to the end of the statement.
std::vector<Expr> parse_items(Cursor& cursor);

}  // namespace cafetto::translator
