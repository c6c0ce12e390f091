// When OpenSHMEM is the transport, the runtime needs it until the end, so a program's own
// shmem_finalize comes here and only waits for the other images.
#include "frontend/statement.hpp"
#include "network/plugins.hpp"
#include "os/modules.hpp"

namespace cafetto {

CAFETTO_EXPORT void shmem_finalize() {
  void* function = network::transport_is_shmem() ? os::global_symbol("shmem_barrier_all")
                                                 : os::overridden_symbol("shmem_finalize");
  if (function != nullptr) reinterpret_cast<void (*)()>(function)();
}

}  // namespace cafetto
