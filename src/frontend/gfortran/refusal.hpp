// Where gfortran passes too little, the job ends with the cause. Nothing is guessed.
#pragma once

#include "core/job/error.hpp"

namespace cafetto::gfortran {

template <class... Parts>
[[noreturn]] void refuse(const Parts&... cause) {
  core::fault(cause..., "; compile with caf, and without --direct, to lift this limit");
}

}  // namespace cafetto::gfortran
