// Sections on other nodes. They travel as a shape and packed data, in pieces that fit a message.
#pragma once

#include "core/data/section.hpp"
#include "support/wire.hpp"

namespace cafetto::core {

// The far section's addresses are those of its image. A put is complete at the end of the segment.
void put_far(int rank, const Section& far, const Section& from);
void get_far(const Section& to, int rank, const Section& far);

// The section that is read refers to the message for its vector subscripts.
void write_shape(Buffer& message, const Section& section);
Section read_shape(Reader& message);
Section read_own_section(Reader& message);  // checks that this image has its memory, too

}  // namespace cafetto::core
