// `cafrun --profile`: counts and times every statement, and writes the result however the image
// ends.
#pragma once

#include <string>

#include "core/job/observer.hpp"

namespace cafetto::diagnostics {

// Throws if the folder cannot be written to.
core::Observer* make_profiler(const std::string& folder);

}  // namespace cafetto::diagnostics
