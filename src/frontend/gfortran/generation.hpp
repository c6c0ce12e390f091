// gfortran's generations share function names, but not their meaning.
#pragma once

namespace cafetto::gfortran {

// Faults if the executable was made by compilers of other generations only. caf checks each object.
void check_generation();

}  // namespace cafetto::gfortran
