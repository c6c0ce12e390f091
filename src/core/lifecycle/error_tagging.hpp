// Under an MPI launcher standard error does not pass through our code, unless it must be tagged.
#pragma once

namespace cafetto::core {

void start_error_tagging();

}  // namespace cafetto::core
