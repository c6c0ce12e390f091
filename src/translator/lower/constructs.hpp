// Fits the code that a header's expressions need into its construct.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// Rewrites the expressions of a construct's header, or the condition of an IF statement.
void lower_header(Lowering& lowering);

// For ELSE, or for ELSE IF with what must run before its condition. If anything must, the rest of
// the IF construct becomes one of its own, inside an ELSE block.
Replacement divide_if(Translation& file, const Node& node, const EditedText& statement,
                      const Block& before);

// For a statement that opens, divides or closes a construct.
Replacement lower_construct_statement(Lowering& lowering);

// Once all statements are translated, for the loops that Translation::end_with_end_do has changed.
void remove_loop_labels(Translation& file);

}  // namespace cafetto::translator
