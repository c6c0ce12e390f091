// Expands the shorthands of generated text, and adds the USE statements that they need.
#pragma once

#include "translator/lower/translation.hpp"

namespace cafetto::translator {

void add_imports(Translation& file);

}  // namespace cafetto::translator
