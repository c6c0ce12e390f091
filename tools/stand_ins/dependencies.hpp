// The rules for Make that the options -M and -MD write.
#pragma once

#include <string>

#include "arguments.hpp"

namespace cafetto::tools {

// The names keep Make's escapes.
struct MakeRule {
  explicit MakeRule(const std::string& text);

  // `phony` adds an empty rule for each prerequisite but the first, as -MP does.
  [[nodiscard]] std::string text(bool phony) const;

  Arguments targets;
  Arguments prerequisites;
};

std::string escaped_for_make(const std::string& path);

}  // namespace cafetto::tools
