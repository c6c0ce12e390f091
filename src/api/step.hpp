// Steps hand their errors to a client as numbers, and take them back when the client returns.
#pragma once

#include "api/entry.hpp"

namespace cafetto::api {

// Remembers the exception that is being handled, and returns its status.
int keep_current_error() noexcept;

// Throws what this thread remembers, unless `status` is 0.
void rethrow_if_failed(int status);

template <class Body>
int step(Body body) noexcept {
  try {
    body();
    return 0;
  } catch (...) {
    return keep_current_error();
  }
}

}  // namespace cafetto::api
