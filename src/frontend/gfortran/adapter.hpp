// What all files of the gfortran adapters use.
#pragma once

#include "frontend/adapter/section.hpp"

namespace cafetto::gfortran {

using namespace frontend;

// Where gfortran passes too little, the job ends with the cause. Nothing is guessed.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... cause) {
  fault(cause..., "; compile with caf, and without --direct, to lift this limit");
}

// A block that gfortran will free.
inline void* allocate_for_program(std::size_t bytes) {
  void* block = cafetto_malloc(std::max<std::size_t>(bytes, 1));
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

}  // namespace cafetto::gfortran
