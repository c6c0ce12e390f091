// The translator as a whole: parse, resolve names, check, optimize, lower, print.
#pragma once

#include <optional>

#include "translator/resolve/modules.hpp"

namespace cafetto::translator {

struct Outcome {
  std::optional<std::string> translation;  // nothing if the file needs none, or is invalid
  std::vector<std::string> errors;         // each "file:line: error: cause"
  std::vector<std::string> warnings;
  std::vector<std::string> remarks;  // on each loop with coindexed data, in the same form
};

struct Wishes {
  bool line_markers = true;
  bool checking = false;  // see instrument/instrument.hpp
};

Outcome translate(const Source& source, Modules& modules, const Wishes& wishes);

}  // namespace cafetto::translator
