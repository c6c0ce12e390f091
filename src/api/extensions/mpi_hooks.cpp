// The runtime starts MPI before the program runs and needs it until the end, so a program's own
// MPI_Init and MPI_Finalize come here and do nothing. Fortran's bindings bypass the C functions.
#include "api/statement.hpp"
#include "os/modules.hpp"

namespace cafetto {
namespace {

constexpr int mpi_success = 0;
bool finalized = false;

int initialize(int* provided) {
  statement("MPI_Init", {}, [&] {
    auto* query = reinterpret_cast<int (*)(int*)>(os::global_symbol("PMPI_Query_thread"));
    if (core::job.transport == nullptr || query == nullptr) {
      core::fault(
          "MPI did not start this job; link the program to an MPI that `cafetto info` "
          "lists, and if a script starts it, give cafrun --transport mpi");
    }
    if (provided != nullptr) query(provided);
  });
  return mpi_success;
}

int finalize() {
  finalized = true;
  return mpi_success;
}

void set(int* error, int value) {
  if (error != nullptr) *error = value;
}

}  // namespace

CAFETTO_EXPORT int MPI_Init(int* /*argc*/, char*** /*argv*/) { return initialize(nullptr); }
CAFETTO_EXPORT int MPI_Init_thread(int* /*argc*/, char*** /*argv*/, int /*required*/,
                                   int* provided) {
  return initialize(provided);
}
CAFETTO_EXPORT int MPI_Finalize() { return finalize(); }

CAFETTO_EXPORT void mpi_init_(int* error) { set(error, initialize(nullptr)); }
CAFETTO_EXPORT void mpi_init_f08_(int* error) { set(error, initialize(nullptr)); }
CAFETTO_EXPORT void mpi_init_thread_(const int* /*required*/, int* provided, int* error) {
  set(error, initialize(provided));
}
CAFETTO_EXPORT void mpi_init_thread_f08_(const int* /*required*/, int* provided, int* error) {
  set(error, initialize(provided));
}
CAFETTO_EXPORT void mpi_finalize_(int* error) { set(error, finalize()); }
CAFETTO_EXPORT void mpi_finalize_f08_(int* error) { set(error, finalize()); }
CAFETTO_EXPORT void mpi_finalized_(int* flag, int* error) {
  *flag = finalized ? 1 : 0;
  set(error, mpi_success);
}
CAFETTO_EXPORT void mpi_finalized_f08_(int* flag, int* error) { mpi_finalized_(flag, error); }

}  // namespace cafetto
