// What other entry points need to know of ALLOCATE and DEALLOCATE.
#pragma once

namespace cafetto::gfortran {

// gfortran follows ALLOCATE with a SYNC ALL of its own, by which time the bounds are set. While the
// first holds, the second takes the place of SYNC ALL.
bool is_completing_allocation();
void complete_allocations();

// After END TEAM: marks the variables of the coarrays that it has deallocated.
void forget_deallocated_coarrays();

}  // namespace cafetto::gfortran
