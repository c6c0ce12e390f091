// Input/output statements.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

// The statement is still to run afterwards.
void lower_input_output(Lowering& lowering);

}  // namespace cafetto::translator
