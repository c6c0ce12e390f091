// Assignments, masked ones too.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// Returns true if the block now holds the assignment, and false if the statement, as rewritten, is
// still to run.
bool lower_assignment(Lowering& lowering);

// A WHERE or FORALL statement, or an assignment in such a construct. The statement is still to run.
void lower_masked_assignment(Lowering& lowering);

// The header of FORALL or DO CONCURRENT. Returns how many loops the block has begun for it.
int begin_concurrent_loops(Lowering& lowering);

// No BLOCK can stand in a WHERE or FORALL construct. If one is needed, this replaces all statements
// of the construct by single ones, and returns true.
bool flatten_construct(Translation& file, const Construct& construct);

}  // namespace cafetto::translator
