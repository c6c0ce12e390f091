// What mpiexec runs in place of each image of a job that cafrun has started. It starts the image,
// and reports its output and its end. The launcher sees only processes that succeed, and so
// neither kills the other images nor adds messages or a status of its own.
#pragma once

#include "arguments.hpp"

namespace cafetto::tools {

// `orders` are those of Orders::encode().
int run_shepherd(const Arguments& orders);

}  // namespace cafetto::tools
