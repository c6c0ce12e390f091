// The runtime starts MPI before the program runs and needs it until the end, so a program's own
// MPI_Init and MPI_Finalize come here and do nothing. So do a profiling tool's PMPI_ calls.
// Fortran's bindings may bypass the C functions, so theirs are here too, and lead to a tool's if
// there is one.
#include "api/statement.hpp"
#include "network/profiling_tool.hpp"
#include "os/modules.hpp"

namespace cafetto {
namespace {

constexpr int mpi_success = 0;
bool finalized = false;

int initialize(int* provided) {
  if (!network::is_calling_profiling_tool()) {
    statement("MPI_Init", {}, [&] {
      if (core::job.transport != nullptr && os::global_symbol("PMPI_Query_thread") != nullptr)
        return;
      core::fault(
          "MPI did not start this job; link the program to an MPI that `cafetto info` "
          "lists, and if a script starts it, give cafrun --transport mpi");
    });
  }
  auto* query = reinterpret_cast<int (*)(int*)>(os::global_symbol("PMPI_Query_thread"));
  if (provided != nullptr) query(provided);
  return mpi_success;
}

int finalize() {
  finalized = true;
  return mpi_success;
}

void set(int* error, int value) {
  if (error != nullptr) *error = value;
}

// A tool that was linked after the runtime comes next.
template <class... Arguments>
int pass_on(const char* name, int (*own)(Arguments...), Arguments... arguments) {
  void* tool = network::hidden_tool_function(name);
  return (tool != nullptr ? reinterpret_cast<decltype(own)>(tool) : own)(arguments...);
}

// The first definition: a preloaded tool's, or ours.
template <class... Arguments>
int call_first(const char* name, int (*own)(Arguments...), Arguments... arguments) {
  void* tool = network::preloaded_tool_function(name);
  return tool != nullptr ? reinterpret_cast<decltype(own)>(tool)(arguments...)
                         : pass_on(name, own, arguments...);
}

int init(int* /*argc*/, char*** /*argv*/) { return initialize(nullptr); }
int init_thread(int* /*argc*/, char*** /*argv*/, int /*required*/, int* provided) {
  return initialize(provided);
}

constexpr int* no_argc = nullptr;
constexpr char*** no_argv = nullptr;

}  // namespace

CAFETTO_EXPORT int PMPI_Init(int* argc, char*** argv) { return init(argc, argv); }
CAFETTO_EXPORT int PMPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  return init_thread(argc, argv, required, provided);
}
CAFETTO_EXPORT int PMPI_Finalize() { return finalize(); }

CAFETTO_EXPORT int MPI_Init(int* argc, char*** argv) {
  return pass_on("MPI_Init", init, argc, argv);
}
CAFETTO_EXPORT int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  return pass_on("MPI_Init_thread", init_thread, argc, argv, required, provided);
}
CAFETTO_EXPORT int MPI_Finalize() { return pass_on("MPI_Finalize", finalize); }

CAFETTO_EXPORT void mpi_init_(int* error) {
  set(error, call_first("MPI_Init", init, no_argc, no_argv));
}
CAFETTO_EXPORT void mpi_init_f08_(int* error) {
  set(error, call_first("MPI_Init", init, no_argc, no_argv));
}
CAFETTO_EXPORT void mpi_init_thread_(const int* required, int* provided, int* error) {
  set(error, call_first("MPI_Init_thread", init_thread, no_argc, no_argv, *required, provided));
}
CAFETTO_EXPORT void mpi_init_thread_f08_(const int* required, int* provided, int* error) {
  set(error, call_first("MPI_Init_thread", init_thread, no_argc, no_argv, *required, provided));
}
CAFETTO_EXPORT void mpi_finalize_(int* error) { set(error, call_first("MPI_Finalize", finalize)); }
CAFETTO_EXPORT void mpi_finalize_f08_(int* error) {
  set(error, call_first("MPI_Finalize", finalize));
}
CAFETTO_EXPORT void mpi_finalized_(int* flag, int* error) {
  *flag = finalized ? 1 : 0;
  set(error, mpi_success);
}
CAFETTO_EXPORT void mpi_finalized_f08_(int* flag, int* error) { mpi_finalized_(flag, error); }

}  // namespace cafetto
