// Ending OpenSHMEM also ends MPI, which the runtime needs until the end and may be calling on
// another thread. So a program's own shmem_finalize only waits for the other images, and the
// transport does the rest when it closes.
#include <cstdlib>

#include "api/statement.hpp"
#include "os/modules.hpp"
#include "transport/shmem_ending.hpp"

namespace cafetto {
namespace {

template <class Function>
Function* from_shmem_library(const char* name) {
  void* function = os::overridden_symbol(name);
  statement(name, {}, [&] {
    if (function == nullptr) core::fault("the program is not linked to OpenSHMEM");
  });
  return reinterpret_cast<Function*>(function);
}

}  // namespace

// Always for several threads, since MPI's progress on ours also drives OpenSHMEM.
CAFETTO_EXPORT int shmem_init_thread(int /*requested*/, int* provided) {
  constexpr int thread_multiple = 3;
  *provided = thread_multiple;  // the library leaves it unset if the transport has started it
  const int result =
      from_shmem_library<int(int, int*)>("shmem_init_thread")(thread_multiple, provided);
  if (core::job.transport != nullptr) {
    static_cast<void>(std::atexit(transport::keep_shmem_from_waiting));
  }
  return result;
}

CAFETTO_EXPORT void shmem_init() {
  int provided = 0;
  shmem_init_thread(0, &provided);
}

CAFETTO_EXPORT void shmem_finalize() {
  const bool is_ours = core::job.transport != nullptr;
  from_shmem_library<void()>(is_ours ? "shmem_barrier_all" : "shmem_finalize")();
}

}  // namespace cafetto
