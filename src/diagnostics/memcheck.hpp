// Keeps Valgrind's Memcheck from taking for undefined what other images have written.
#pragma once

#include "core/job/observer.hpp"

namespace cafetto::diagnostics {

core::Observer* make_memcheck_informer();

}  // namespace cafetto::diagnostics
