// Marks a definition that leaves its shared library, if src/exports.map lets it.
#pragma once

#define CAFETTO_EXPORT extern "C" [[gnu::visibility("default")]]
