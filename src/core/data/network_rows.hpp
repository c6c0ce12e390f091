// Lets a transport read a large put straight from the array, where its library gains by that.
#pragma once

#include "core/data/section.hpp"
#include "network/endpoint.hpp"

namespace cafetto::core {

// Sends as many of the first elements of `from` as fill whole messages, and returns their number,
// which is 0 unless the transport wants them. Each record holds `head`, the index of its first
// element, its number of elements, and those.
std::size_t put_rows(int rank, network::Handler handler, Bytes head, const Section& from);

}  // namespace cafetto::core
