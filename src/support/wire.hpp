// Writes and reads the bytes of messages between images. All images run the same executable, so
// values travel in their native layout. Every item starts on an 8-byte boundary.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "support/arithmetic.hpp"

namespace cafetto {

using Bytes = std::span<const std::byte>;

constexpr std::size_t wire_alignment = 8;

// What a reader throws at bytes that no image would have written.
struct MalformedMessage : std::runtime_error {
  explicit MalformedMessage(const char* flaw)
      : std::runtime_error(std::string("a message is malformed: ") + flaw) {}
};

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_message(const char* flaw) {
  throw MalformedMessage(flaw);
}

// For every count, offset, rank or choice that was read from a message, before it is used.
inline void require_in_message(bool condition, const char* flaw) {
  if (!condition) refuse_message(flaw);
}

// Growable bytes that, unlike a vector's, are not zeroed first.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) { extend(size); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { std::free(data_); }

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Bytes bytes() const { return {data_, size_}; }
  void clear() { size_ = 0; }

  // Adds room for an item. The pointer is good until the next addition.
  std::byte* extend(std::size_t bytes) {
    const std::size_t start = size_;
    const std::size_t end = start + round_up(bytes, wire_alignment);
    if (end >= capacity_) reserve(end + end / 2 + cache_line);
    size_ = end;
    return data_ + start;
  }

  void write_bytes(const void* source, std::size_t bytes) {
    if (bytes != 0) std::memcpy(extend(bytes), source, bytes);
  }

  template <class T>
  requires std::is_trivially_copyable_v<T>
  void write(const T& value) { write_bytes(&value, sizeof value); }

  void write_text(std::string_view value) {
    write(value.size());
    write_bytes(value.data(), value.size());
  }

 private:
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  void reserve(std::size_t capacity) {
    void* grown = std::realloc(data_, capacity);
    if (grown == nullptr) throw std::bad_alloc();
    data_ = static_cast<std::byte*>(grown);
    capacity_ = capacity;
  }

  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

// Reads items in the order in which a Buffer received them, and never past the end.
class Reader {
 public:
  explicit Reader(Bytes bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  [[nodiscard]] bool at_end() const { return next_ >= end_; }
  [[nodiscard]] Bytes rest() const { return {next_, end_}; }

  const std::byte* read_bytes(std::size_t bytes) {
    const auto left = static_cast<std::size_t>(end_ - next_);
    require_in_message(bytes <= left, "it is too short");
    return std::exchange(next_, next_ + std::min(round_up(bytes, wire_alignment), left));
  }

  // For items whose size is itself data.
  const std::byte* read_items(std::size_t count, std::size_t item_bytes) {
    std::size_t bytes = 0;
    require_in_message(!__builtin_mul_overflow(count, item_bytes, &bytes), "it is too short");
    return read_bytes(bytes);
  }

  template <class T>
  std::span<const T> read_array(std::size_t count) {
    static_assert(alignof(T) <= wire_alignment);
    return {reinterpret_cast<const T*>(read_items(count, sizeof(T))), count};
  }

  template <class T>
  requires std::is_trivially_copyable_v<T> T read() {
    T value;
    std::memcpy(&value, read_bytes(sizeof value), sizeof value);
    return value;
  }

  std::string_view read_text() {
    const auto size = read<std::size_t>();
    return {reinterpret_cast<const char*>(read_bytes(size)), size};
  }

 private:
  const std::byte* next_;
  const std::byte* end_;
};

}  // namespace cafetto
