// cafetto.h as the library sees it, so that the compiler compares each definition with it.
#pragma once

#include "api/c_descriptor.hpp"
#include "support/export.hpp"

namespace cafetto::api {
struct Place;
}

using cafetto_array = cafetto::CDescriptor;
using cafetto_place = cafetto::api::Place;

#define CAFETTO_IMPLEMENTATION
#include "api/cafetto.h"
