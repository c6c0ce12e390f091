// The adapter through which a program of the direct route calls this library.
#pragma once

#include "api/interface.hpp"

namespace cafetto::api {

struct Adapter {
  AddressRange code;  // empty if there is none
  cafetto_server* server = nullptr;
};

// Set before the image starts, and never again.
extern constinit Adapter adapter;

// Ends the job if there is an adapter. The two routes give coarrays different forms.
void begin_translated_route();

}  // namespace cafetto::api
