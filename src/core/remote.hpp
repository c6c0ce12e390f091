// Execution at the target: runs a function of this library on another image.
#pragma once

#include "support/wire.hpp"

namespace cafetto::core {

// It may run on any thread of the target, at any time, and may raise an Error.
using Procedure = void (*)(int caller, Reader& arguments, Buffer& results);

// Write the arguments to it, then call().
class RemoteCall {
 public:
  explicit RemoteCall(Procedure procedure);

  Buffer& arguments() { return request_; }

  // Raises what the procedure raised. The results live as long as this object.
  Reader call(int rank);

 private:
  Buffer request_;
  Buffer reply_;
};

// The target's side.
void run_requested_procedure(int caller, Bytes request, Buffer& reply);

}  // namespace cafetto::core
