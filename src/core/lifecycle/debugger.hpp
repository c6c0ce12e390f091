// Runs one image under gdb.
#pragma once

namespace cafetto::core {

// If this process is to be debugged, it becomes gdb, which starts it again. Call before joining.
void enter_debugger_if_asked();

}  // namespace cafetto::core

// Where gdb stops before an image ends the job with an error.
extern "C" [[gnu::visibility("default")]] void cafetto_error_termination();
