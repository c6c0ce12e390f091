// Copies of a few bytes.
#pragma once

#include <cstddef>
#include <cstring>

namespace cafetto {

// memmove, without the call for the commonest scalars.
inline void move_bytes(void* to, const void* from, std::size_t bytes) {
  if (bytes == 8) {
    std::memmove(to, from, 8);
  } else if (bytes == 4) {
    std::memmove(to, from, 4);
  } else {
    std::memmove(to, from, bytes);
  }
}

}  // namespace cafetto
