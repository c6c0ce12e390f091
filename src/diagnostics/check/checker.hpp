// `cafrun --check`: finds data races by the standard's rule of segment ordering.
//
// Each thread logs the bytes that it touches. When a segment ends, and before any other image can
// learn of that, the logs go with the segment's vector clock to the images that own those bytes. An
// owner so receives each access before all that it precedes, and a race is a conflict with an
// earlier arrival that the new clock does not cover.
#pragma once

#include "core/job/observer.hpp"

namespace cafetto::diagnostics {

core::Observer* make_checker();

}  // namespace cafetto::diagnostics
