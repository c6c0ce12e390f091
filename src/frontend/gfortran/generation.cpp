#include "frontend/gfortran/generation.hpp"

#include <algorithm>

#include "frontend/gfortran/adapter.hpp"
#include "frontend/gfortran/signatures.hpp"
#include "frontend/gfortran/versions.hpp"

namespace cafetto::gfortran {

void check_generation() {
  const std::vector<int> versions = gcc_versions_of_coarray_code("/proc/self/exe");
  const auto fits = [](int major) { return gfortran_generation(major) == CAFETTO_GFORTRAN; };
  if (versions.empty() || std::ranges::any_of(versions, fits)) return;
  const int major = std::ranges::max(versions);
  fault("the program was compiled by gfortran ", major, " but linked to libcafetto-gfortran",
        CAFETTO_GFORTRAN, "; link it with caf, or to libcafetto-gfortran",
        gfortran_generation(major));
}

}  // namespace cafetto::gfortran
