// An input is the number of an operation, and the edits to its messages.
#include <cstring>
#include <vector>

#include "two_images.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cafetto::fuzz;
  [[maybe_unused]] static const bool is_started = (start_two_images(), true);
  if (size <= sizeof(Edit)) return -1;
  std::vector<Edit> edits((size - 1) / sizeof(Edit));
  std::memcpy(edits.data(), data + 1, edits.size() * sizeof(Edit));
  for (Edit& edit : edits) edit.message %= 6;
  run_operation(data[0] % operation_count(), edits);
  return 0;
}
