// Sizes and rounding.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cafetto {

constexpr std::size_t kib = 1024;
constexpr std::size_t mib = 1024 * kib;
constexpr std::size_t gib = 1024 * mib;

// Two 64-byte lines, because processors fetch them in pairs.
constexpr std::size_t cache_line = 128;

constexpr std::size_t round_up(std::size_t value, std::size_t step) {
  return (value + step - 1) / step * step;
}

inline std::uintptr_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

template <class T = std::byte>
T* pointer_to(std::uintptr_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

// A half-open range of addresses.
struct AddressRange {
  std::uintptr_t start = 0;
  std::size_t size = 0;

  [[nodiscard]] bool contains(const void* pointer) const {
    return address_of(pointer) - start < size;
  }
  [[nodiscard]] bool covers(AddressRange part) const {
    return part.start - start < size && part.size <= size - (part.start - start);
  }
  [[nodiscard]] std::uintptr_t end() const { return start + size; }
};

}  // namespace cafetto
