// Has another image of this machine run a request, for memory that only that image can reach.
// A waiting image answers by itself; one that is computing has a service thread answer.
#pragma once

#include "support/wire.hpp"

namespace cafetto::node {

// Runs at the target, possibly on several threads at once. It must not throw.
using RequestHandler = void (*)(Bytes request, Buffer& reply);

// `housekeeping` runs on the service thread a few times a second, and again at once if it returns
// true.
void start_service(RequestHandler handler, bool (*housekeeping)());

// Answers the requests that have come in. Returns true if there were any.
bool serve_mailbox();

// Returns false if the target's process is gone.
bool call(int target, Bytes request, Buffer& reply);

}  // namespace cafetto::node
