// Ends Open MPI's OpenSHMEM, whether a transport or the program has started it. Its interface
// offers no way to do either of these, so they use its exported variables.
#pragma once

#include <dlfcn.h>

namespace cafetto::transport {

inline void mark_shmem_as_aborting(bool is_aborting) {
  if (void* flag = dlsym(RTLD_DEFAULT, "oshmem_shmem_aborted")) {
    *static_cast<bool*>(flag) = is_aborting;
  }
  if (void* flag = dlsym(RTLD_DEFAULT, "oshmem_shmem_inglobalexit")) {
    *static_cast<int*>(flag) = is_aborting ? 1 : 0;
  }
}

// For atexit(), right after the library has started. Its own exit handler would otherwise enter a
// barrier, which an image that ends with an error never passes.
inline void keep_shmem_from_waiting() { mark_shmem_as_aborting(true); }

// Collective. Finalizes MPI too. The profiling name, because the runtime defines shmem_finalize.
inline void finalize_shmem_if_started() {
  const void* started = dlsym(RTLD_DEFAULT, "oshmem_shmem_initialized");
  if (started == nullptr || !*static_cast<const bool*>(started)) return;
  mark_shmem_as_aborting(false);
  reinterpret_cast<void (*)()>(dlsym(RTLD_DEFAULT, "pshmem_finalize"))();
}

}  // namespace cafetto::transport
