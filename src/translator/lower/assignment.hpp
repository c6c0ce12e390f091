// Assignments, masked ones too.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// Returns true if the block now holds the assignment, and false if the statement, as rewritten, is
// still to run.
bool lower_assignment(Lowering& lowering);

// The same for a WHERE or FORALL statement.
bool lower_masked_assignment(Lowering& lowering);

// For the header of FORALL or DO CONCURRENT. Returns how many loops the block has begun.
int begin_concurrent_loops(Lowering& lowering, const List& header);

// No BLOCK can stand in a WHERE or FORALL construct. If one is needed, this replaces all statements
// of the construct by single ones, and returns true.
bool flatten_construct(Translation& file, const Construct& construct);

}  // namespace cafetto::translator
