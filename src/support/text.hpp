// Builds messages without iostreams, whose constructors would run too late for static coarrays.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

namespace cafetto {

inline void append(std::string& out, std::string_view part) { out += part; }

template <class Number>
requires std::is_integral_v<Number>
void append(std::string& out, Number part) { out += std::to_string(part); }

template <class... Parts>
std::string text(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

}  // namespace cafetto
