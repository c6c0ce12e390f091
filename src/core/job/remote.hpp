// Execution at the target: runs a function of this library on another image.
#pragma once

#include "support/wire.hpp"

namespace cafetto::core {

// It may run on any thread of the target, at any time, and may raise an Error. Neither that
// nor a MalformedMessage ends the target: they become the caller's.
using Procedure = void (*)(int caller, Reader& arguments, Buffer& results);

// Write the arguments to it, then call() or post().
class RemoteCall {
 public:
  explicit RemoteCall(Procedure procedure);

  Buffer& arguments() { return request_; }

  // Raises what the procedure raised. The results live as long as this object.
  Reader call(int rank);

  // Like a put: it has run by the time that this segment's end is seen. If it raises after this
  // has returned, the job ends with a message that points to `call_site`.
  void post(int rank, const void* call_site);

 private:
  Buffer request_;
  Buffer reply_;
};

// The target's side.
void run_requested_procedure(Bytes request, Buffer& reply);

// For an address from a message. Throws MalformedMessage unless all of it is mapped in this
// process.
void require_own_memory(AddressRange range);

// The same for a variable that is updated atomically.
inline void require_own_word(const void* address, std::size_t bytes) {
  require_in_message(address_of(address) % bytes == 0, "it names a misaligned variable");
  require_own_memory({address_of(address), bytes});
}

}  // namespace cafetto::core
