// The rules of the two source forms.
#pragma once

#include "translator/source/source.hpp"

namespace cafetto::translator {

std::vector<StatementText> join_continuations(const std::vector<Line>& lines,
                                              const SourceForm& form);

}  // namespace cafetto::translator
