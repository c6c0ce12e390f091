// Puts, gets and copies between two images.
#pragma once

#include "core/data/coarray.hpp"
#include "core/data/section.hpp"
#include "core/job/observer.hpp"

namespace cafetto::core {

// A remote section has the addresses of its image, which may be those of private memory.
void put(int rank, const Section& to, const Section& from);
void get(const Section& to, int rank, const Section& from);
void copy(int to_rank, const Section& to, int from_rank, const Section& from);

// A get that no observer hears of.
void fetch(const Section& to, int rank, const Section& from);

// A put to `remote` or a get from it. Either section may be null if it is not known.
void observe_transfer(int rank, Use use, const Section* remote, const Section* local);

}  // namespace cafetto::core
