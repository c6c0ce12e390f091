#include "frontend/gfortran/observed_access.hpp"

#include "core/job/job.hpp"

namespace cafetto::gfortran {

void observe_remote(const Access& access, core::Use use, std::size_t bytes) {
  if (access.coarray.size == 0) return;  // an accessor is fetching its subscripts
  core::observer->transfer(access.rank, use, bytes);
  core::observer->access_unknown_bytes();
}

void observe_own(core::Use use, const core::Section& section) {
  core::observer->access(core::job.rank, use, section);
}

}  // namespace cafetto::gfortran
