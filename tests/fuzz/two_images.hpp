// Two images in one process, between which the real runtime sends its messages and a test damages
// them. A third image never answers. Their memory lies between guard pages.
#pragma once

#include <cstdint>
#include <span>

namespace cafetto::fuzz {

struct Edit {
  enum Kind : std::uint8_t { cut, lengthen, repeat, flip_bits, add, replace, change_sender, kinds };

  std::uint8_t message;  // the first is 0
  std::uint8_t kind;
  std::uint32_t place;
  std::uint64_t value;
};

enum class Result { right, wrong, refused, unanswered };

// Once. It takes over the process's runtime.
void start_two_images();

unsigned operation_count();

// One of the things that an image can ask of another.
Result run_operation(unsigned operation, std::span<const Edit> edits);

}  // namespace cafetto::fuzz
