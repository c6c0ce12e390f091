// Images load this library at different addresses, so a function travels as a distance within it.
#pragma once

#include <cstdint>

namespace cafetto {

inline std::intptr_t code_anchor() { return reinterpret_cast<std::intptr_t>(&code_anchor); }

template <class Function>
std::int32_t encode_function(Function* function) {
  return static_cast<std::int32_t>(reinterpret_cast<std::intptr_t>(function) - code_anchor());
}

template <class Pointer>
Pointer decode_function(std::int32_t distance) {
  return reinterpret_cast<Pointer>(code_anchor() + distance);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace cafetto
