// What other entry points need to know of ALLOCATE and DEALLOCATE.
#pragma once

#include "core/data/coarray.hpp"

namespace cafetto::gfortran {

// gfortran follows ALLOCATE with a SYNC ALL of its own, by which time the bounds are set. Call this
// at every SYNC ALL. It returns true if ALLOCATE's STAT= has already dealt with departed images.
bool complete_allocations();
bool is_completing_allocation();

// For END TEAM: marks the variable of a released coarray as deallocated.
void forget_coarray(core::Coarray& coarray);

}  // namespace cafetto::gfortran
