// How the plug-ins reach MPI's functions, before which a profiling tool and the runtime may stand.
#pragma once

#include <dlfcn.h>
#include <mpi.h>

#include <array>
#include <string>

namespace cafetto::transport {

inline bool hides_calls = false;  // as in Options

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is pasted
#define CAFETTO_MPI(name) (::cafetto::transport::hides_calls ? PMPI_##name : MPI_##name)

// MPI's own definition of a function that the runtime defines too, or null.
template <class Function>
Function* library_function(const char* name) {
  Dl_info mpi{};
  dladdr(dlsym(RTLD_DEFAULT, "PMPI_Query_thread"), &mpi);
  return reinterpret_cast<Function*>(dlsym(dlopen(mpi.dli_fname, RTLD_NOW | RTLD_NOLOAD), name));
}

inline std::string library_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  PMPI_Get_library_version(text.data(), &length);
  return text.data();
}

}  // namespace cafetto::transport
