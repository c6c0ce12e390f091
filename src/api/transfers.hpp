// What the other entry points need of the transfers.
#pragma once

#include "api/place.hpp"

namespace cafetto::api {

// Puts those of the packed values that differ from the original ones.
void put_changes(const Place& place, std::byte* values, const std::byte* original);

}  // namespace cafetto::api
