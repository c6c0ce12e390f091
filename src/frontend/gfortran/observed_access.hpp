// Tells the observer of the transfers of gfortran 15 and 16.
#pragma once

#include "core/job/observer.hpp"
#include "frontend/gfortran/access.hpp"

namespace cafetto::gfortran {

// The subscripts exist only as code, so only the number of bytes is known.
void observe_remote(const Access& access, core::Use use, std::size_t bytes);

// The local side of a transfer.
void observe_own(core::Use use, const core::Section& section);

}  // namespace cafetto::gfortran
