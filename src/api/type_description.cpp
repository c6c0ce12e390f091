#include "api/type_description.hpp"

#include <cstring>
#include <new>

#include "node/shared_malloc.hpp"

namespace cafetto::api {

void* TypeDescription::clone(const void* original) const {
  Descriptor argument = descriptor;
  argument[0] = held_bytes == 0 ? address_of(original) : address_of(&original);
  void* copy = nullptr;
  clone_procedure(&argument, &copy);
  return copy;
}

void TypeDescription::destroy(void* value, std::size_t bytes) const {
  const auto destroy_at = [this](const void* address) {
    Descriptor argument = descriptor;
    argument[0] = address_of(address);
    destroy_procedure(&argument);
  };
  if (held_bytes == 0) return destroy_at(value);
  // Destroying a holder frees what it holds, so each value first moves to a block of its own.
  for (std::size_t offset = 0; offset < bytes; offset += held_bytes) {
    void* holder = node::fortran_malloc(held_bytes);
    if (holder == nullptr) throw std::bad_alloc();
    std::memcpy(holder, static_cast<std::byte*>(value) + offset, held_bytes);
    destroy_at(&holder);
  }
}

}  // namespace cafetto::api
