// The statements that are not executable.
#pragma once

#include "translator/parse/cursor.hpp"

namespace cafetto::translator {

// Each returns false if the statement is of another kind, and refuses a malformed one of its own.
bool parse_unit_heading(Cursor cursor, const ParseContext& context, Statement& statement);
bool parse_specification(Cursor cursor, Statement& statement);

}  // namespace cafetto::translator
