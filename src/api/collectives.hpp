// What the collective subroutines share.
#pragma once

#include "api/type_description.hpp"
#include "core/data/section.hpp"
#include "support/wire.hpp"

namespace cafetto::api {

// core::every_image if RESULT_IMAGE= is absent.
int result_image_of(const Int* image);

// Gives the members of the current team that image's message, of any size.
void broadcast_message(Buffer& message, int source_image);

// Destroys the values, and gives them the serialized ones in the message.
void replace_values(const core::Section& values, const TypeDescription& type,
                    const Buffer& message);

}  // namespace cafetto::api
