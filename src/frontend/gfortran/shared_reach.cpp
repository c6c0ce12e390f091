#include "frontend/gfortran/shared_reach.hpp"

#include <unistd.h>

#include <span>

#include "frontend/gfortran/abi.hpp"
#include "node/local_heap.hpp"
#include "node/node.hpp"
#include "os/modules.hpp"

namespace cafetto::gfortran {
namespace {

constexpr std::size_t most_words = 1024;  // about what a request to the target costs
constexpr std::uintptr_t end_of_addresses = std::uintptr_t{1} << 48U;

// The kernel maps downwards from far above us; only a fixed executable and its heap lie below.
// What else a wrong pointer could hit is unmapped, and the caller catches that.
bool may_be_private_address(std::uintptr_t word) {
  static const std::uintptr_t executable = os::loaded_modules().front().range.start;
  if (word >= node::here.mapping.end()) return word < end_of_addresses;
  return word >= executable && word < address_of(sbrk(0));
}

bool is_array_without_pointers(std::span<const std::uintptr_t> words) {
  if (words.size_bytes() < sizeof(Descriptor) + sizeof(Bounds)) return false;
  const auto& array = *reinterpret_cast<const Descriptor*>(words.data());
  const bool is_intrinsic = (array.type >= TypeCode::integer && array.type <= TypeCode::complex) ||
                            array.type == TypeCode::character;
  return is_intrinsic && array.version == 0 && array.attribute == 0 && array.ndims >= 1 &&
         array.ndims <= 15 && array.element_bytes < gib && array.span >= 0;
}

[[gnu::no_sanitize_address]] bool scan(AddressRange object, std::size_t& budget) {
  const std::span words(pointer_to<const std::uintptr_t>(object.start),
                        object.size / sizeof(void*));
  if (words.size() >= budget) return false;
  budget -= words.size() + 1;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::uintptr_t word = words[i];
    if (may_be_private_address(word)) return false;
    if (!node::here.mapping.contains(pointer_to(word)) ||
        is_array_without_pointers(words.subspan(i)))
      continue;
    const std::optional<std::size_t> size = node::block_size(pointer_to(word));
    if (!size || !scan({word, *size}, budget)) return false;
  }
  return true;
}

}  // namespace

bool may_be_address(std::uintptr_t word) {
  return node::here.mapping.contains(pointer_to(word)) || may_be_private_address(word);
}

bool leads_only_to_shared_memory(AddressRange object) {
  std::size_t budget = most_words;
  return scan(object, budget);
}

}  // namespace cafetto::gfortran
