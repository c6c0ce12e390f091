// A profiling tool defines MPI's functions and calls them under their PMPI_ names. It expects to
// see one start, then the calls, then one end, while the runtime's own use of MPI encloses the
// program's.
//
// If the program is linked to MPI, the tool sees just the program's calls. Otherwise it sees the
// runtime's, from start to end. Either way its PMPI_Init and PMPI_Finalize are the runtime's hooks.
#pragma once

#include "transport/transport.hpp"

namespace cafetto::network {

// Call once MPI's library is loaded.
void provide_for_profiling_tool(transport::Options& options);

// True while the runtime itself calls the tool's MPI_Init or MPI_Finalize.
bool is_calling_profiling_tool();

// A tool's definition of that function that stands before or behind the runtime's own, or null.
void* preloaded_tool_function(const char* name);
void* hidden_tool_function(const char* name);

}  // namespace cafetto::network
