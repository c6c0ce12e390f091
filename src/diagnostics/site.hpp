// A place in the program's code, in a form that means the same on every image.
#pragma once

#include <cstdint>
#include <string>

namespace cafetto::diagnostics {

enum class Site : std::uint64_t { unknown };

Site site_of(const void* address);

// "prog+0x1a2b"
std::string address_text(Site site);

// "file:line" of the call that returns there. Without debug information, its address.
const std::string& place_text(Site site);
bool has_source_line(Site site);

}  // namespace cafetto::diagnostics
