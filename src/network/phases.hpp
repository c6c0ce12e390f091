// Lets a barrier of all images stand in for confirmation. Each image ends its unconfirmed records
// with a *mark*, the barrier counts the marks, and each node stays in it until its own have come.
// Such a barrier begins a new *phase*. An image holds the records of a phase that it has not
// reached.
#pragma once

#include <cstddef>
#include <vector>

#include "network/endpoint.hpp"

namespace cafetto::network {

// Writes `mark` behind the unconfirmed records with an effect, which then need no confirmation, and
// returns the images that get one. Does nothing if there are more than `most`.
std::vector<int> mark_unconfirmed(Handler mark, std::size_t most);

// Call on leaving a barrier for which any image has written a mark.
void begin_next_phase();

// Whether that image's memory holds all that is ordered before this image's next record to it.
// Waits for promises as a Record does.
bool is_up_to_date(int rank);

}  // namespace cafetto::network
