// Runs a function of this adapter on another image.
#pragma once

#include <cstring>
#include <span>

#include "frontend/gfortran/adapter.hpp"
#include "support/wire.hpp"

namespace cafetto::gfortran {

// Writes what a Reader reads.
class Message {
 public:
  explicit Message(cafetto_message* handle) : handle_(handle) {}

  // The pointer is good until the next addition.
  void* extend(std::size_t bytes) {
    void* room = cafetto_extend(handle_, bytes);
    if (room == nullptr) throw std::bad_alloc();
    return room;
  }

  void write_bytes(const void* source, std::size_t bytes) {
    if (bytes != 0) std::memcpy(extend(bytes), source, bytes);
  }

  template <class T>
  void write(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    write_bytes(&value, sizeof value);
  }

  void write_elements(const Section& values) {
    assign(values.packed_at(extend(values.bytes())), values);
  }

 protected:
  cafetto_message* handle_;
};

// It may run on any thread of the target, at any time.
using Procedure = void (*)(int caller, Reader& arguments, Message& results);

// Those of this generation's transfers. A request names one by its index.
extern const std::span<const Procedure> remote_procedures;

// Write the arguments to it, then call() or post().
class Request : public Message {
 public:
  explicit Request(Procedure procedure);
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;
  ~Request() { cafetto_free_request(handle_); }

  // The results live as long as this object.
  Reader call(int rank);
  void post(int rank, const void* call_site) { check(cafetto_post(handle_, rank, call_site)); }
};

// Introduces this adapter to the library. It may be called again.
void attach();

}  // namespace cafetto::gfortran
